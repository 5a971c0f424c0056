# The libraries that Whorl links.

find_package(MPI REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)

set(HDF5_PREFER_PARALLEL ON)
find_package(HDF5 REQUIRED COMPONENTS C HL)
# The header is asked, since FindHDF5 before CMake 4.2 takes every HDF5 2 for serial.
include(CheckSymbolExists)
include(CMakePushCheckState)
cmake_push_check_state(RESET)
set(CMAKE_REQUIRED_LIBRARIES HDF5::HDF5 MPI::MPI_C)
check_symbol_exists(H5_HAVE_PARALLEL hdf5.h WHORL_HDF5_IS_PARALLEL)
cmake_pop_check_state()
if(NOT WHORL_HDF5_IS_PARALLEL)
  unset(WHORL_HDF5_IS_PARALLEL CACHE)
  message(FATAL_ERROR "Whorl needs parallel HDF5, but found a serial one in ${HDF5_INCLUDE_DIRS}. "
                      "Set HDF5_ROOT to one that was built with MPI.")
endif()

# These are the first with H5Pset_file_locking.
if(HDF5_VERSION AND (HDF5_VERSION VERSION_LESS 1.10.7 OR HDF5_VERSION MATCHES "^1\\.1(1\\.|2\\.0)"))
  message(FATAL_ERROR "Whorl needs HDF5 1.10.7 or 1.12.1, or later, but found ${HDF5_VERSION}.")
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(FFTW REQUIRED IMPORTED_TARGET fftw3 fftw3f)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)

if(WHORL_HAS_CUDA)
  find_package(CUDAToolkit REQUIRED)
  # CMake leaves the toolkit out of the RUNPATH, as a folder that nvcc searches by itself.
  if(NOT CUDAToolkit_LIBRARY_DIR MATCHES "^(/usr)?/lib")
    list(APPEND CMAKE_BUILD_RPATH ${CUDAToolkit_LIBRARY_DIR})
    list(APPEND CMAKE_INSTALL_RPATH ${CUDAToolkit_LIBRARY_DIR})
  endif()
endif()
