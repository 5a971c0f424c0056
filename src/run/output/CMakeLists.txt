add_folder(output
  SOURCES averages.c checkpoints.c flow_contents.c coordinates.c file_series.c outputs.c pending.c particles.c records.c schedule.c selection.c series.c slice_planes.c slices.c snapshots.c statistics.c
  LINK whorl_start whorl_directory)
