add_folder(run
  SOURCES run.c
  LINK whorl_directory)
