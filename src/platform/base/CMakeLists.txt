add_folder(base
  SOURCES array.c status.c ranks.c timed_barrier.c clock.c device.c device_cpu.c gpu_choice.c pool.c symbols.c
          files.c log.c arena.c batch.c coroutine.c digits.c table.c
  GPU_SOURCES device_gpu.c
  LINK MPI::MPI_C m ${CMAKE_DL_LIBS}
  GPU_LINK CUDA::cudart_static)
# For fallocate and MAP_STACK.
set_source_files_properties(files.c coroutine.c PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)

# What a shared library links to have the gate.
add_library(whorl_gate OBJECT gate.c)
target_compile_definitions(whorl_gate PRIVATE _GNU_SOURCE)
target_link_libraries(whorl_gate PUBLIC whorl_base Threads::Threads)
