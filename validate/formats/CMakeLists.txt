add_c_test(checkpoint LINK whorl_formats whorl_fourier)
add_c_test(history LINK whorl_formats)
add_c_test(report LINK whorl_formats RANKS 4)
target_link_options(test_report PRIVATE LINKER:--wrap=gethostname,--wrap=gpu_count)
