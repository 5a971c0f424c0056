add_folder(pipeline
  SOURCES pipeline.c transpose.c library.c library_x.c library_yz.c line_pairs.c fused.c stopwatch.c
  KERNELS library_kernels.c line_pairs_kernels.c
  LINK whorl_equations whorl_fft)
