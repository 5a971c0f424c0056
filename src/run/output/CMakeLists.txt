add_folder(output
  SOURCES averages.c checkpoints.c flow_contents.c coarse_grid.c coordinates.c file_series.c outputs.c particles.c records.c schedule.c selection.c series.c slice_planes.c slices.c snapshots.c statistics.c
  KERNELS coarse_grid_kernels.c
  LINK whorl_start whorl_directory)
