add_folder(base
  SOURCES status.c ranks.c meeting.c clock.c device.c device_cpu.c gpu_choice.c pool.c symbols.c
          gauges.c
  GPU_SOURCES device_gpu.c
  LINK MPI::MPI_C m ${CMAKE_DL_LIBS}
  GPU_LINK CUDA::cudart_static)
