add_python_test(spectrum_start GPU)
add_python_test(start_files)
add_python_test(formulas GPU)
add_python_test(branches GPU)
