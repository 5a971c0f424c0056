add_c_test(exchange LINK whorl_exchange RANKS 1 2 5 DEVICES cpu gpu)

# A library that the test has loaded already is the one that dlopen finds under that name.
add_library(fake_nccl SHARED fake_nccl.c)
target_link_libraries(fake_nccl PRIVATE MPI::MPI_C)
set_target_properties(fake_nccl PROPERTIES
  OUTPUT_NAME nccl SOVERSION 2 C_VISIBILITY_PRESET default)
add_c_test(nccl_failures LINK whorl_exchange fake_nccl RANKS 2)
# It must come before any real NCCL, in CUDA's folder or on LD_LIBRARY_PATH.
set_target_properties(test_nccl_failures PROPERTIES BUILD_RPATH ${CMAKE_CURRENT_BINARY_DIR})
target_link_options(test_nccl_failures PRIVATE LINKER:--disable-new-dtags)
add_python_test(nccl GPU)
