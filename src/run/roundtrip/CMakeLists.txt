add_folder(roundtrip
  SOURCES roundtrip.c tables.c timing.c verify.c
  KERNELS roundtrip_kernels.c
  LINK whorl_launch whorl_fft)
