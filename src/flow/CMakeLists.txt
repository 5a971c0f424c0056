add_folder(flow
  SOURCES flow.c scheme.c step.c start.c shell_sums.c spectrum.c band.c forcing.c
  KERNELS flow_kernels.c shell_sums_kernels.c forcing_kernels.c
  LINK whorl_pipeline)
