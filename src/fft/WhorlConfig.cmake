# find_package(Whorl) gives the target Whorl::fft, and Whorl::fft_fortran if that was built.
# The project must enable the C language.
include(CMakeFindDependencyMacro)
find_dependency(MPI COMPONENTS C)
include(${CMAKE_CURRENT_LIST_DIR}/WhorlTargets.cmake)
