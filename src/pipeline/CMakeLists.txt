add_folder(pipeline
  SOURCES pipeline.c transpose.c library.c library_x.c library_yz.c line_pairs.c fused.c stopwatch.c
  KERNELS library_kernels.c line_pairs_kernels.c
  GPU_KERNELS fused/x_inverse.cu fused/y_inverse.cu fused/z_products.cu fused/y_forward.cu
              fused/x_forward.cu
  LINK whorl_equations whorl_fft)
