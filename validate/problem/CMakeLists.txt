add_python_test(plan_paths)
