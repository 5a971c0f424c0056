add_folder(library
  SOURCES fields.c
  LINK whorl_problem)

# libwhorl_flow, for other programs. It shows only what whorl_flow.h declares.
add_library(whorl_flow_shared SHARED whorl_flow.c)
add_library(Whorl::flow ALIAS whorl_flow_shared)
target_link_libraries(whorl_flow_shared PUBLIC MPI::MPI_C PRIVATE whorl_library whorl_gate)
target_link_options(whorl_flow_shared PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(whorl_flow_shared PROPERTIES
  OUTPUT_NAME whorl_flow EXPORT_NAME flow PUBLIC_HEADER whorl_flow.h
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} INSTALL_RPATH_USE_LINK_PATH ON)

include(GNUInstallDirs)
target_include_directories(whorl_flow_shared INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(whorl_flow.pc.in whorl_flow.pc @ONLY)

install(TARGETS whorl_flow_shared EXPORT WhorlTargets
        LIBRARY COMPONENT library PUBLIC_HEADER COMPONENT library)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/whorl_flow.pc
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT library)
