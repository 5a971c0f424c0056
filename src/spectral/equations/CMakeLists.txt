add_folder(equations SOURCES fields.c physics.c system.c LINK whorl_modes whorl_expression)
