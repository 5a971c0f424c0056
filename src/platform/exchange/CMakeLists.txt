add_folder(exchange
  SOURCES exchange.c awareness.c nccl.c
  LINK whorl_base)
