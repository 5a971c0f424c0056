cmake_minimum_required(VERSION 3.22)
project(Whorl VERSION 0.2.0 LANGUAGES C)

option(WHORL_CUDA "Build the GPU path, if there is a CUDA compiler" ON)
option(WHORL_WERROR "Treat warnings as errors" OFF)
option(WHORL_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)

include(cmake/Compilers.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Folders.cmake)

# A folder includes only those before it.
set(WHORL_FOLDERS
    base
    exchange
    fft
    modes
    equations
    jit
    pipeline
    formula
    flow
    statistics
    fourier
    walls
    particles
    machine
    hdf
    formats
    directory
    case
    migration
    start
    output
    run
    simulation
    roundtrip
    problem
    library
    sweep
    bench
    health
    cli
    python)
add_folders(src)
include(cmake/Package.cmake)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(validate)
endif()
