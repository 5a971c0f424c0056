# Installs the library, and builds the Fortran example and test_module.f90 against it: the first
# through find_package, and the second with the flags that the manual gives.

function(must)
  execute_process(COMMAND ${ARGV} COMMAND_ERROR_IS_FATAL ANY OUTPUT_QUIET)
endfunction()

set(prefix ${SCRATCH}/prefix)
file(REMOVE_RECURSE ${SCRATCH})
must(${CMAKE_COMMAND} --install ${BUILD} --component library --prefix ${prefix})

must(${FC} ${FLAGS} ${CMAKE_CURRENT_LIST_DIR}/test_module.f90 -o ${SCRATCH}/test_module
     -I${prefix}/include -L${prefix}/${LIBDIR} -lwhorl_fft_fortran -lwhorl_fft
     -Wl,-rpath,${prefix}/${LIBDIR})
must(${SCRATCH}/test_module)

list(JOIN FLAGS " " flags_text)
execute_process(
  COMMAND ${CMAKE_COMMAND} -S ${EXAMPLE} -B ${SCRATCH}/build -G ${GENERATOR}
          -DCMAKE_PREFIX_PATH=${prefix} -DCMAKE_C_COMPILER=${CC} -DMPI_C_COMPILER=${MPICC}
          -DCMAKE_Fortran_COMPILER=${FC} "-DCMAKE_Fortran_FLAGS=${flags_text}"
  RESULT_VARIABLE failed OUTPUT_QUIET ERROR_VARIABLE errors)
if(errors MATCHES "missing: MPI_Fortran_FOUND")
  message("Skipped: this MPI has no interface for ${FC}")
  return()
elseif(failed)
  message(FATAL_ERROR "${errors}")
endif()
must(${CMAKE_COMMAND} --build ${SCRATCH}/build)
must(${MPIEXEC} ${RANKS_FLAG} 3 ${SCRATCH}/build/poisson)
