add_c_test(datasets LINK whorl_io RANKS 1 3 7 DEVICES cpu gpu)
add_c_test(checkpoint LINK whorl_io)
add_c_test(history LINK whorl_io)
