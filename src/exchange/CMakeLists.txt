add_folder(exchange
  SOURCES exchange.c awareness.c
  LINK whorl_base)
