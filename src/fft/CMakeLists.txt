add_folder(fft
  SOURCES local.c local_fftw.c
  GPU_SOURCES local_cufft.c
  LINK whorl_exchange PkgConfig::FFTW
  GPU_LINK CUDA::cufft)
