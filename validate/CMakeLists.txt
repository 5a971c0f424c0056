pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

add_library(test_support STATIC support/harness.c)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC whorl_base PkgConfig::CMOCKA)

# Lets Open MPI 4 and 5 run as root and on more ranks than cores, as containers and laptops need.
set(TEST_ENVIRONMENT
    OMPI_ALLOW_RUN_AS_ROOT=1
    OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_rmaps_base_oversubscribe=1
    OMPI_MCA_hwloc_base_binding_policy=none
    PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    PRTE_MCA_hwloc_default_binding_policy=none
    OMPI_MCA_mpi_yield_when_idle=1)
set(SKIPPED 77)

# add_c_test(NAME LINK libraries... [RANKS counts...] [DEVICES cpu gpu])
# builds test_NAME.c, and runs it on each device (default: cpu) and rank count (default: 1).
function(add_c_test name)
  cmake_parse_arguments(PARSE_ARGV 1 TEST "" "" "LINK;RANKS;DEVICES")
  if(NOT TEST_RANKS)
    set(TEST_RANKS 1)
  endif()
  if(NOT TEST_DEVICES)
    set(TEST_DEVICES cpu)
  endif()
  add_executable(test_${name} test_${name}.c)
  target_link_libraries(test_${name} PRIVATE ${TEST_LINK} test_support)
  foreach(device IN LISTS TEST_DEVICES)
    foreach(ranks IN LISTS TEST_RANKS)
      add_test(NAME ${name}.${device}.${ranks}
               COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks}
                       $<TARGET_FILE:test_${name}> ${device})
      set_tests_properties(${name}.${device}.${ranks} PROPERTIES
        LABELS ${device} PROCESSORS ${ranks} TIMEOUT 600 SKIP_RETURN_CODE ${SKIPPED}
        ENVIRONMENT "${TEST_ENVIRONMENT}")
    endforeach()
  endforeach()
endfunction()

add_folders(.)
