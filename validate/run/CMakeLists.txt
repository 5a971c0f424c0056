add_c_test(schedule LINK whorl_run)
add_c_test(roundtrip_verify LINK whorl_run RANKS 1 3 DEVICES cpu gpu)
add_python_test(roundtrip GPU)
add_c_test(sweep_schedule LINK whorl_run)
add_python_test(flow_files GPU)
add_python_test(restarts GPU)
add_c_test(cgroup LINK whorl_run)
add_python_test(sweep GPU)
add_python_test(statistics GPU)
add_python_test(forcing GPU)
add_python_test(spectrum_start GPU)
add_python_test(physics GPU)

# A library that the test has loaded already is the one that dlopen finds under that name.
add_library(fake_nvml SHARED fake_nvml.c)
set_target_properties(fake_nvml PROPERTIES
  OUTPUT_NAME nvidia-ml SOVERSION 1 C_VISIBILITY_PRESET default)
add_c_test(gpu_log LINK whorl_run fake_nvml RANKS 1 3)
add_python_test(field_statistics GPU)
