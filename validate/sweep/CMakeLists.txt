add_c_test(sweep_schedule LINK whorl_sweep)
add_python_test(sweep GPU)
