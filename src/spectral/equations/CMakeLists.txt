add_folder(equations
  SOURCES physics.c fields.c builtin.c model.c formulas.c bounds.c wall_formulas.c inflow.c
          linearisation.c
  LINK whorl_modes whorl_compiler)
