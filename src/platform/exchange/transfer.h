#pragma once

#include <stddef.h>

/* What goes to one rank and comes from it. Either may be empty. */
typedef struct {
    int peer;
    const void *send;
    size_t send_bytes;
    void *receive;
    size_t receive_bytes;
} Transfer;
