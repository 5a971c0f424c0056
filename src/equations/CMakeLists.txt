add_folder(equations SOURCES physics.c system.c LINK whorl_exchange)
