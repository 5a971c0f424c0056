add_c_test(transform LINK whorl_fft RANKS 1 2 3 4 5 DEVICES cpu gpu)
add_c_test(whorl_fft LINK Whorl::fft RANKS 1 3 DEVICES cpu gpu)
