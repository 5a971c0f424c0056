add_folder(expression
  SOURCES lexer.c tree.c tensor.c parser.c calculus.c functions.c routine.c expression.c sampler.c
  LINK whorl_base Threads::Threads)
set_source_files_properties(sampler.c PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)
