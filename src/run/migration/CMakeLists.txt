add_folder(migration
  SOURCES case.c directory.c files.c
  LINK whorl_case whorl_directory)
