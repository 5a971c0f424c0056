add_folder(start
  SOURCES branch.c fields.c spectrum.c start.c
  LINK whorl_case whorl_formats)
