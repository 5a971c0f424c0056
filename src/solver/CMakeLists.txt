add_folder(solver
  SOURCES kinds.c named_means.c periodic.c periodic_means.c periodic_columns.c
          shared.c walls.c walls_columns.c
  LINK whorl_particles)
