add_executable(drive ${PROJECT_SOURCE_DIR}/examples/drive/drive.c)
target_link_libraries(drive PRIVATE Whorl::flow)
add_python_test(drive GPU)
add_c_test(whorl_flow LINK Whorl::flow RANKS 2)
