add_folder(flow
  SOURCES flow.c scheme.c step.c start.c
  KERNELS flow_kernels.c
  LINK whorl_pipeline)
