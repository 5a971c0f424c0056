add_c_test(checks LINK whorl_health DEVICES cpu gpu)
add_c_test(warnings LINK whorl_health)
add_c_test(verdict LINK whorl_health RANKS 2)
add_python_test(devices GPU)
