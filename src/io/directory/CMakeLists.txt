add_folder(directory
  SOURCES directory.c lock.c own_files.c
  LINK whorl_formats)
# For F_OFD_SETLK.
set_source_files_properties(lock.c PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)
