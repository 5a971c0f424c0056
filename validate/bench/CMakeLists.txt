add_c_test(bench_checks LINK whorl_bench DEVICES cpu gpu)
add_python_test(bench GPU)
