add_c_test(case LINK whorl_case)
