# cuBLAS and LAPACK are loaded when the checks start, and so are not linked.
add_folder(health
  SOURCES health.c settings.c inventory.c warnings.c findings.c checks.c check_list.c check_report.c
          algebra_cpu.c algebra_lapack.c
          check_vector.c check_product.c check_lu.c check_exchange.c check_roundtrip.c
          check_stage.c
  KERNELS health_kernels.c
  GPU_SOURCES algebra_cublas.c
  LINK whorl_problem)
