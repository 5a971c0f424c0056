add_python_test(command_line GPU)
add_python_test(run_script)

# The launch ends, with the message of the first rank that failed and no other.
add_executable(lone_failure lone_failure.c)
target_link_libraries(lone_failure PRIVATE whorl_cli)
set(launch ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3 $<TARGET_FILE:lone_failure>)
add_test(NAME lone_failure.cpu.3 COMMAND ${launch})
add_test(NAME lone_failure_in_a_file.cpu.3 COMMAND ${launch} unfinished.h5)
set_tests_properties(lone_failure.cpu.3 lone_failure_in_a_file.cpu.3 PROPERTIES
  LABELS cpu TIMEOUT 120 ENVIRONMENT "${TEST_ENVIRONMENT}"
  PASS_REGULAR_EXPRESSION "whorl: rank 1: a fault of its own"
  FAIL_REGULAR_EXPRESSION "whorl: rank 2")
add_python_test(check)
add_python_test(driver)
add_python_test(examples)
