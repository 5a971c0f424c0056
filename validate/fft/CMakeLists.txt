add_c_test(batch LINK whorl_fft)
add_c_test(transform LINK whorl_fft RANKS 1 2 3 4 5 DEVICES cpu gpu)
add_c_test(whorl_fft LINK Whorl::fft RANKS 1 3 DEVICES cpu gpu)

# Built here too, so that the compiler's warnings and the linter cover it.
add_executable(poisson ${PROJECT_SOURCE_DIR}/examples/poisson/poisson.c)
target_link_libraries(poisson PRIVATE Whorl::fft m)

# Runs NAME.cmake, which builds an example against an installation.
function(add_installed_test name example)
  add_test(NAME fft/${name}.cpu
           COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -DLIBDIR=${CMAKE_INSTALL_LIBDIR}
                   -DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/${name} -DGENERATOR=${CMAKE_GENERATOR}
                   -DEXAMPLE=${PROJECT_SOURCE_DIR}/examples/${example} -DCC=${CMAKE_C_COMPILER}
                   -DFC=${CMAKE_Fortran_COMPILER} "-DFLAGS=${sanitizers}" -DNM=${CMAKE_NM}
                   -DPKG_CONFIG=${PKG_CONFIG_EXECUTABLE} -DMPICC=${MPI_C_COMPILER}
                   -DMPIEXEC=${MPIEXEC_EXECUTABLE} -DRANKS_FLAG=${MPIEXEC_NUMPROC_FLAG}
                   -P ${CMAKE_CURRENT_SOURCE_DIR}/${name}.cmake)
  set_tests_properties(fft/${name}.cpu PROPERTIES
    LABELS cpu PROCESSORS 3 TIMEOUT 600 ENVIRONMENT "${TEST_ENVIRONMENT}"
    SKIP_REGULAR_EXPRESSION "^Skipped: ")
endfunction()

add_installed_test(installed poisson)
if(TARGET whorl_fft_fortran)
  add_installed_test(installed_fortran poisson-fortran)
endif()
