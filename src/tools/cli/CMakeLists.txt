add_folder(cli
  SOURCES launch.c options.c
          bench.c
          case_place.c check.c
          compile.c
          devices.c
          keys.c
          plan.c
          run.c
  LINK whorl_health whorl_sweep whorl_bench)

add_executable(whorl main.c)
target_compile_definitions(whorl PRIVATE WHORL_VERSION="${PROJECT_VERSION}")
target_link_libraries(whorl PRIVATE whorl_cli)
set_target_properties(whorl PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_dependencies(whorl whorl_plot)
# A wheel also brings the program.
if(SKBUILD)
  install(TARGETS whorl DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
endif()
