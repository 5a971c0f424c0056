cmake_minimum_required(VERSION 3.22)
project(Drive LANGUAGES C)

find_package(Whorl REQUIRED)

add_executable(drive drive.c)
target_link_libraries(drive PRIVATE Whorl::flow)
