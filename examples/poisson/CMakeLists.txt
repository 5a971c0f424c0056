cmake_minimum_required(VERSION 3.22)
project(Poisson LANGUAGES C)

find_package(Whorl REQUIRED)

add_executable(poisson poisson.c)
target_link_libraries(poisson PRIVATE Whorl::fft m)
