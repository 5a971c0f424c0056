add_c_test(statistics LINK test_flows DEVICES cpu gpu RANKS 3)
