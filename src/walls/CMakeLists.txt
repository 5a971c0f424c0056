add_folder(walls
  SOURCES chebyshev.c fields.c growth.c means.c profiles.c resolution.c start.c step.c wall_flow.c
  KERNELS field_kernels.c stage_kernels.c
  LINK whorl_statistics)
