add_folder(equations SOURCES physics.c sphere.c system.c LINK whorl_exchange)
