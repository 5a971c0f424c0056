add_c_test(roundtrip_verify LINK whorl_run RANKS 1 3 DEVICES cpu gpu)
add_python_test(roundtrip GPU)
add_c_test(sweep_schedule LINK whorl_run)
