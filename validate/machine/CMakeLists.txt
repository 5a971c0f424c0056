add_c_test(cgroup LINK whorl_machine)

# A library that the test has loaded already is the one that dlopen finds under that name.
add_library(fake_nvml SHARED fake_nvml.c)
set_target_properties(fake_nvml PROPERTIES
  OUTPUT_NAME nvidia-ml SOVERSION 1 C_VISIBILITY_PRESET default)
add_c_test(gpu_log LINK whorl_problem fake_nvml RANKS 1 3)
target_compile_definitions(test_gpu_log PRIVATE LOCALES="${locales}")
