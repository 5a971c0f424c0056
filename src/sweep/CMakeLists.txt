add_folder(sweep
  SOURCES launch.c schedule.c summary.c
  LINK whorl_problem)
