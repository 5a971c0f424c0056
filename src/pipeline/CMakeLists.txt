add_folder(pipeline
  SOURCES pipeline.c transpose.c library.c fused.c stopwatch.c
  KERNELS library_kernels.c
  LINK whorl_equations whorl_fft)
