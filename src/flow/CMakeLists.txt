add_folder(flow
  SOURCES flow.c scheme.c step.c mode_sample.c estimate.c control.c held_force.c diagnostics.c named_means.c sample.c field_groups.c start.c shell_sums.c spectrum.c band.c band_force.c modulation.c
          prescribed.c forces.c fourier.c tendency.c
  KERNELS flow_kernels.c estimate_kernels.c shell_sums_kernels.c band_force_kernels.c prescribed_kernels.c
          tendency_kernels.c
  LINK whorl_pipeline)
