add_folder(fft
  SOURCES local.c local_fftw.c batch.c layout.c transform.c
  KERNELS pack.c
  GPU_SOURCES local_cufft.c
  LINK whorl_exchange PkgConfig::FFTW
  GPU_LINK CUDA::cufft)
