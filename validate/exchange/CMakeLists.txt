add_c_test(exchange LINK whorl_exchange RANKS 1 2 5 DEVICES cpu gpu)
