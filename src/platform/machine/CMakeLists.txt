add_folder(machine
  SOURCES cgroup.c gauges.c memory.c
  LINK whorl_base)
