add_python_test(wall_equations GPU)
add_python_test(wall_literature)
add_python_test(wall_runs GPU)
