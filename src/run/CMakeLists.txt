add_folder(run
  SOURCES outcome.c run.c
  LINK whorl_directory)
