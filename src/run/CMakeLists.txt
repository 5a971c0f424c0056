add_folder(run
  SOURCES say.c
          roundtrip.c roundtrip_tables.c roundtrip_timing.c roundtrip_verify.c
  KERNELS roundtrip_kernels.c
  LINK whorl_case whorl_io whorl_fft)
