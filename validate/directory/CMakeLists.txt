add_python_test(directory)
