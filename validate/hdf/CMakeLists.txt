add_c_test(datasets LINK whorl_hdf whorl_exchange RANKS 1 3 7 DEVICES cpu gpu)
