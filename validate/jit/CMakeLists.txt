add_python_test(compile GPU)
