add_folder(bench
  SOURCES bench.c checks.c parts.c profile.c stage.c textbook.c timing.c traffic.c transforms.c
  KERNELS noise_kernels.c textbook_kernels.c
  LINK whorl_problem)
