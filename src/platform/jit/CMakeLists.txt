add_folder(jit
  SOURCES binaries.c cache.c compiler.c kernel.c program.c
  LINK whorl_base Threads::Threads
  GPU_LINK CUDA::nvrtc)
# For sched_getaffinity and dladdr.
set_source_files_properties(binaries.c compiler.c PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)
