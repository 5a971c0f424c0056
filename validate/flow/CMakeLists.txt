add_c_test(navier_stokes LINK test_flows DEVICES cpu gpu)
add_c_test(step LINK test_flows DEVICES cpu gpu RANKS 2)
add_c_test(shell_sums LINK test_flows DEVICES cpu gpu RANKS 3)
