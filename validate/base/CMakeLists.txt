add_c_test(ranks LINK whorl_base RANKS 1 3)
add_c_test(gpu_choice LINK whorl_base)
add_c_test(arena LINK whorl_base DEVICES cpu gpu)
