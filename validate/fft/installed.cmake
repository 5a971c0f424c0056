# Installs the library, moves the installation, and builds and runs the Poisson example against
# it: once through find_package, and once through pkg-config.

function(must)
  execute_process(COMMAND ${ARGV} COMMAND_ERROR_IS_FATAL ANY OUTPUT_VARIABLE output)
  set(output "${output}" PARENT_SCOPE)
endfunction()

set(prefix ${SCRATCH}/moved)
file(REMOVE_RECURSE ${SCRATCH})
must(${CMAKE_COMMAND} --install ${BUILD} --component library --prefix ${SCRATCH}/installed)
file(RENAME ${SCRATCH}/installed ${prefix})

must(${NM} -D --defined-only ${prefix}/${LIBDIR}/libwhorl_fft.so)
string(REGEX REPLACE "[^\n]* (whorl_fft_[a-z_]+|whorl_gate_lock|_init|_fini|_end|_edata|__bss_start)\n" ""
       others "${output}")
if(NOT others STREQUAL "")
  message(FATAL_ERROR "The library shows more than its header declares:\n${others}")
endif()

list(JOIN FLAGS " " flags_text)
must(${CMAKE_COMMAND} -S ${EXAMPLE} -B ${SCRATCH}/build -G ${GENERATOR}
     -DCMAKE_PREFIX_PATH=${prefix} -DCMAKE_C_COMPILER=${CC} -DMPI_C_COMPILER=${MPICC}
     "-DCMAKE_C_FLAGS=${flags_text}")
must(${CMAKE_COMMAND} --build ${SCRATCH}/build)
must(${MPIEXEC} ${RANKS_FLAG} 3 ${SCRATCH}/build/poisson)

set(ENV{PKG_CONFIG_PATH} ${prefix}/${LIBDIR}/pkgconfig)
must(${PKG_CONFIG} --cflags --libs whorl_fft)
separate_arguments(library_flags UNIX_COMMAND "${output}")
must(${MPICC} ${FLAGS} ${EXAMPLE}/poisson.c -o ${SCRATCH}/poisson ${library_flags} -lm
     -Wl,-rpath,${prefix}/${LIBDIR})
must(${MPIEXEC} ${RANKS_FLAG} 1 ${SCRATCH}/poisson)

# A project that has only C++, and asks for an earlier version.
file(WRITE ${SCRATCH}/cxx/CMakeLists.txt "cmake_minimum_required(VERSION 3.22)
project(User LANGUAGES CXX)
find_package(Whorl 0.1 REQUIRED)
add_executable(user ${CMAKE_CURRENT_LIST_DIR}/user.cpp)
target_link_libraries(user PRIVATE Whorl::fft Whorl::flow)")
must(${CMAKE_COMMAND} -S ${SCRATCH}/cxx -B ${SCRATCH}/cxx/build -G ${GENERATOR}
     -DCMAKE_PREFIX_PATH=${prefix} -DMPI_C_COMPILER=${MPICC} "-DCMAKE_CXX_FLAGS=${flags_text}"
     "-DCMAKE_C_FLAGS=${flags_text}")
must(${CMAKE_COMMAND} --build ${SCRATCH}/cxx/build)
must(${SCRATCH}/cxx/build/user)
