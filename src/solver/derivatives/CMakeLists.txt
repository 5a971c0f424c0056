add_folder(derivatives
  SOURCES jvp.c substeps.c tape.c box_stage.c wall_stage.c adjoint.c
  KERNELS box_kernels.c wall_kernels.c
  LINK whorl_fourier whorl_chebyshev whorl_machine)
