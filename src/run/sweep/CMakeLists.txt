add_folder(sweep
  SOURCES batches.c launch.c reserve.c schedule.c summary.c
  LINK whorl_problem)
