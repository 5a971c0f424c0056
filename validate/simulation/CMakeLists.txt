add_python_test(restarts GPU)
add_python_test(forcing GPU)
add_python_test(physics GPU)
add_python_test(safeguards GPU)
