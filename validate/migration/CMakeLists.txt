add_python_test(migration)
