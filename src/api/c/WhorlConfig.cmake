# find_package(Whorl) gives Whorl::fft and Whorl::flow, and Whorl::fft_fortran if that was built.
include(CMakeFindDependencyMacro)
# They link MPI's C library, which FindMPI finds only with C enabled.
if(NOT CMAKE_C_COMPILER_LOADED)
  enable_language(C)
endif()
find_dependency(MPI COMPONENTS C)
include(${CMAKE_CURRENT_LIST_DIR}/WhorlTargets.cmake)

# In C++, mpi.h would otherwise bring bindings that need a library of their own.
set_property(TARGET Whorl::fft Whorl::flow APPEND PROPERTY INTERFACE_COMPILE_DEFINITIONS
             "$<$<COMPILE_LANGUAGE:CXX,CUDA>:OMPI_SKIP_MPICXX;MPICH_SKIP_MPICXX>")
