add_folder(hdf
  SOURCES additions.c checksum.c hdf.c input.c foreign.c signature.c listing.c validate.c output.c pieces.c scales.c scan.c
          spool.c
  LINK whorl_base HDF5::HDF5 hdf5::hdf5_hl Threads::Threads)
# For sync_file_range.
set_source_files_properties(spool.c PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)
target_compile_definitions(whorl_hdf PRIVATE WHORL_VERSION="${PROJECT_VERSION}")
