add_folder(c
  SOURCES fields.c
  LINK whorl_problem)

# libwhorl_fft, for other programs. It shows only what whorl_fft.h declares.
add_library(whorl_fft_shared SHARED whorl_fft.c)
add_library(Whorl::fft ALIAS whorl_fft_shared)
target_link_libraries(whorl_fft_shared PUBLIC MPI::MPI_C PRIVATE whorl_fft whorl_gate)
target_link_options(whorl_fft_shared PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(whorl_fft_shared PROPERTIES
  OUTPUT_NAME whorl_fft EXPORT_NAME fft PUBLIC_HEADER whorl_fft.h
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} INSTALL_RPATH_USE_LINK_PATH ON)

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Whorl)
set(pkg_config_folder ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
target_include_directories(whorl_fft_shared INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
write_basic_package_version_file(WhorlConfigVersion.cmake COMPATIBILITY SameMajorVersion)
# Relative paths let an installation be moved.
file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(whorl_fft.pc.in whorl_fft.pc @ONLY)

install(TARGETS whorl_fft_shared EXPORT WhorlTargets
        LIBRARY COMPONENT library PUBLIC_HEADER COMPONENT library)
install(EXPORT WhorlTargets NAMESPACE Whorl:: DESTINATION ${package_folder} COMPONENT library)
install(FILES WhorlConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/WhorlConfigVersion.cmake
        DESTINATION ${package_folder} COMPONENT library)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/whorl_fft.pc
        DESTINATION ${pkg_config_folder} COMPONENT library)

# The Fortran module, where there is a compiler. A .mod file serves only the compiler that made it.
include(CheckLanguage)
check_language(Fortran)
if(CMAKE_Fortran_COMPILER)
  enable_language(Fortran)
  set(modules ${CMAKE_CURRENT_BINARY_DIR}/modules)
  add_library(whorl_fft_fortran STATIC whorl_fft.f90)
  target_link_libraries(whorl_fft_fortran PUBLIC whorl_fft_shared)
  set_target_properties(whorl_fft_fortran PROPERTIES
    EXPORT_NAME fft_fortran Fortran_MODULE_DIRECTORY ${modules})
  install(TARGETS whorl_fft_fortran EXPORT WhorlTargets ARCHIVE COMPONENT library)
  install(FILES ${modules}/whorl_fft.mod TYPE INCLUDE COMPONENT library)
endif()

# libwhorl_flow, for other programs. It shows only what whorl_flow.h declares.
add_library(whorl_flow_shared SHARED whorl_flow.c)
add_library(Whorl::flow ALIAS whorl_flow_shared)
target_link_libraries(whorl_flow_shared PUBLIC MPI::MPI_C PRIVATE whorl_c whorl_gate)
target_link_options(whorl_flow_shared PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(whorl_flow_shared PROPERTIES
  OUTPUT_NAME whorl_flow EXPORT_NAME flow PUBLIC_HEADER whorl_flow.h
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} INSTALL_RPATH_USE_LINK_PATH ON)

target_include_directories(whorl_flow_shared INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
configure_file(whorl_flow.pc.in whorl_flow.pc @ONLY)

install(TARGETS whorl_flow_shared EXPORT WhorlTargets
        LIBRARY COMPONENT library PUBLIC_HEADER COMPONENT library)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/whorl_flow.pc
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT library)
