add_folder(case
  SOURCES document.c numbers.c keys.c names.c types.c paths.c help.c given.c rules.c case_file.c write.c
          folder_name.c durations.c sweep.c physics_types.c physics_rules.c
          phrases.c compare.c maps.c axes.c field_names.c formula_rules.c
          snapshot_keys.c particle_keys.c particle_rules.c walls_rules.c
  LINK whorl_flow whorl_formula PkgConfig::YAML)
