add_c_test(same_bits LINK test_flows DEVICES cpu gpu RANKS 2 3 5)
add_c_test(fused LINK test_flows whorl_bench DEVICES gpu)
