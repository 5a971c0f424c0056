add_folder(statistics SOURCES means.c KERNELS means_kernels.c LINK whorl_flow)
