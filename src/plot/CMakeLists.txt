# whorl-plot is one file: a shell script with the Python package zipped after it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.py)
set(archive ${CMAKE_CURRENT_BINARY_DIR}/whorl_plot.zip)
set(program ${PROJECT_BINARY_DIR}/whorl-plot)
add_custom_command(OUTPUT ${program}
  COMMAND ${CMAKE_COMMAND} -E tar cf ${archive} --format=zip ${sources}
  COMMAND cat launcher.sh ${archive} > ${program}
  COMMAND chmod +x ${program}
  DEPENDS launcher.sh ${sources}
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  VERBATIM)
add_custom_target(whorl_plot ALL DEPENDS ${program})
add_dependencies(whorl whorl_plot)

include(GNUInstallDirs)
install(PROGRAMS ${program} TYPE BIN)
