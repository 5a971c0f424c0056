add_c_test(sweep_schedule LINK whorl_sweep)
add_python_test(sweep GPU)
add_c_test(sweep_memory LINK whorl_sweep RANKS 2 DEVICES cpu gpu)
# The sanitizers cannot follow a jump from one stack to another.
if(NOT WHORL_SANITIZE)
  add_python_test(batches GPU)
endif()
