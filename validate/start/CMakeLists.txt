add_python_test(spectrum_start GPU)
