add_python_test(random_systems GPU)
