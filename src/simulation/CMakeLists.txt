add_folder(simulation
  SOURCES changes.c resume.c simulation.c steps.c survey.c
  LINK whorl_output whorl_run)
