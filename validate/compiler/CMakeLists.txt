add_c_test(compiler LINK whorl_equations)
add_python_test(random_systems GPU)
add_python_test(language GPU)

# The fuzzer is built only by name, and by Clang. Here it meets the warnings and clang-tidy.
add_library(test_fuzzer OBJECT fuzz_equations.c)
target_link_libraries(test_fuzzer PRIVATE whorl_equations)
if(CMAKE_C_COMPILER_ID STREQUAL Clang)
  file(GLOB sources ${PROJECT_SOURCE_DIR}/src/language/*/*.c
                    ${PROJECT_SOURCE_DIR}/src/spectral/equations/*.c)
  add_executable(fuzz_equations EXCLUDE_FROM_ALL fuzz_equations.c ${sources})
  set(fuzzing -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  target_compile_options(fuzz_equations PRIVATE ${fuzzing})
  target_link_options(fuzz_equations PRIVATE ${fuzzing})
  target_link_libraries(fuzz_equations PRIVATE whorl_modes)
endif()
