add_folder(launch
  SOURCES stop.c outcome.c run.c
  LINK whorl_directory whorl_migration)
