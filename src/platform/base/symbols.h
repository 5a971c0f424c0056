/* Libraries that are loaded on first use, so that Whorl starts without them, and no slower. */
#pragma once

#include "platform/base/status.h"

typedef struct {
    const char *name;
    void *pointer; /* the address of the function pointer to set */
} Symbol;

/* Finds `library` as the dynamic linker would. It stays loaded until the process ends. */
Status symbols_load(const char *library, const Symbol *symbols, int count);
