add_c_test(formula LINK whorl_expression)
