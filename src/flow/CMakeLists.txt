add_folder(flow
  SOURCES flow.c scheme.c step.c start.c shell_sums.c spectrum.c band.c band_force.c modulation.c
          prescribed.c forces.c tendency.c
  KERNELS flow_kernels.c shell_sums_kernels.c band_force_kernels.c prescribed_kernels.c
          tendency_kernels.c
  LINK whorl_pipeline)
