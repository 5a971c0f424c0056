add_c_test(sphere LINK whorl_equations)
add_python_test(subgrid_models GPU)
add_python_test(known_results GPU)
add_python_test(typed_budgets GPU)
