add_folder(simulation
  SOURCES changes.c resume.c simulation.c time_loop.c survey.c
  LINK whorl_output whorl_launch)
