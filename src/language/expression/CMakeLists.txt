add_folder(expression
  SOURCES lexer.c tree.c tensor.c parser.c calculus.c functions.c routine.c expression.c
  LINK whorl_base)
