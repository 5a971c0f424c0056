add_folder(hdf
  SOURCES array.c checksum.c hdf.c input.c output.c pieces.c scan.c
  LINK whorl_base HDF5::HDF5)
target_compile_definitions(whorl_hdf PRIVATE WHORL_VERSION="${PROJECT_VERSION}")
