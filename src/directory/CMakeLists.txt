add_folder(directory
  SOURCES directory.c lock.c
  LINK whorl_machine)
# For flock.
set_source_files_properties(lock.c PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)
