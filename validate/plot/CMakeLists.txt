add_python_test(gpu)
add_python_test(averages)
add_python_test(reference)
add_python_test(pictures)
