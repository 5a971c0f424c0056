add_folder(expression
  SOURCES expression.c vocabulary.c sampler.c
  LINK whorl_base PkgConfig::MUPARSER Threads::Threads)
set_source_files_properties(sampler.c PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)
