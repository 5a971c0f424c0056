add_c_test(same_bits LINK test_flows DEVICES cpu gpu RANKS 2 3 5)
add_c_test(fused LINK test_flows whorl_bench DEVICES gpu)

# Every fused kernel, without every side.
add_test(NAME fused_physics.gpu.1
         COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 1 $<TARGET_FILE:test_fused> gpu all_the_physics*)
set_tests_properties(fused_physics.gpu.1 PROPERTIES
  TIMEOUT 600 SKIP_RETURN_CODE ${SKIPPED} ENVIRONMENT "${TEST_ENVIRONMENT}")
label_test(fused_physics.gpu.1 gpu)
