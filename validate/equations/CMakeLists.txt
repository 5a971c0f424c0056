add_c_test(sphere LINK whorl_equations)
add_python_test(subgrid_models GPU)
