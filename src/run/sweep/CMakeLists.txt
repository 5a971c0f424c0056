add_folder(sweep
  SOURCES launch.c reserve.c schedule.c summary.c
  LINK whorl_problem)
