add_folder(equations SOURCES fields.c physics.c sphere.c system.c LINK whorl_exchange)
