add_c_test(ranks LINK whorl_base RANKS 1 3)
