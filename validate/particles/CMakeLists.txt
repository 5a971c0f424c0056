add_python_test(accuracy GPU)
add_python_test(launches GPU)
