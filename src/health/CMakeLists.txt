# cuBLAS and LAPACK are loaded when the checks start, and so are not linked.
add_folder(health
  SOURCES health.c settings.c inventory.c warnings.c findings.c exam.c agenda.c tell.c
          algebra_cpu.c algebra_lapack.c
          check_vector.c check_product.c check_lu.c check_exchange.c check_roundtrip.c
  KERNELS health_kernels.c
  GPU_SOURCES algebra_cublas.c
  LINK whorl_run)
