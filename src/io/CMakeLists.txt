add_folder(io
  SOURCES array.c checkpoint.c checksum.c directory.c files.c hdf.c history.c input.c lock.c
          output.c pieces.c gpu_log.c report.c scan.c series.c slices.c xdmf.c
  LINK whorl_statistics HDF5::HDF5 PkgConfig::YAML PkgConfig::FFTW Threads::Threads
  GPU_LINK CUDA::cufft)
target_compile_definitions(whorl_io PRIVATE WHORL_VERSION="${PROJECT_VERSION}")
# For fallocate and flock.
set_source_files_properties(files.c lock.c PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)
