add_folder(modes SOURCES sphere.c LINK whorl_exchange)
