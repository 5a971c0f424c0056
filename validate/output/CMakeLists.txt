add_c_test(schedule LINK whorl_output)
add_python_test(flow_files GPU)
add_python_test(statistics GPU)
add_python_test(field_statistics GPU)
