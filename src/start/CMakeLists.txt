add_folder(start
  SOURCES account.c branch.c coordinates.c fields.c force.c formula_fit.c formulas.c
          spectrum.c spectrum_table.c start.c state.c
  LINK whorl_case whorl_directory whorl_formats whorl_walls PkgConfig::FFTW)
