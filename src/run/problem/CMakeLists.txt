add_folder(problem
  SOURCES cost.c dealiasing.c gpu_model.c memory_check.c problem.c runners.c
  LINK whorl_simulation whorl_roundtrip)
