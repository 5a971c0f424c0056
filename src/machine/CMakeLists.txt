add_folder(machine
  SOURCES cgroup.c gauges.c gpu_log.c memory.c stop.c
  LINK whorl_case whorl_formats Threads::Threads)
