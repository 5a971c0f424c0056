add_folder(formats
  SOURCES gpu_log.c ahead.c checkpoint.c history.c journal.c lattice.c report.c series.c view.c xdmf.c xdmf_fields.c xdmf_particles.c
  LINK whorl_hdf whorl_flow whorl_machine Threads::Threads PkgConfig::YAML PkgConfig::FFTW
  GPU_LINK CUDA::cufft)
target_compile_definitions(whorl_formats PRIVATE WHORL_VERSION="${PROJECT_VERSION}")
