add_c_test(case LINK whorl_case)
add_python_test(manual)
add_python_test(places)
add_python_test(combinations GPU)
