add_c_test(roundtrip_verify LINK whorl_roundtrip RANKS 1 3 DEVICES cpu gpu)
add_python_test(roundtrip GPU)
