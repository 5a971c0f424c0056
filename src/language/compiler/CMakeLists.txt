add_folder(compiler
  SOURCES system.c forms.c inputs.c groups.c chains.c products.c updates.c emit.c compile.c describe.c
  LINK whorl_expression)
