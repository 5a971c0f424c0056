cmake_minimum_required(VERSION 3.22)
project(Poisson LANGUAGES C Fortran)

find_package(MPI REQUIRED COMPONENTS Fortran)
find_package(Whorl REQUIRED)

add_executable(poisson poisson.f90)
target_link_libraries(poisson PRIVATE Whorl::fft_fortran MPI::MPI_Fortran)
