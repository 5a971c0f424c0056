/* Where summands find their sources, and leave their sums. */
#pragma once

#include "language/compiler/system.h"

/* The fields of modes that summands read. */
typedef struct {
    const void *state, *pressure, *scratch;
    int field_count; /* of the state */
} Operands;

/* A summand of a term in the columns becomes a field of modes, or is added to it. */
typedef struct {
    Summand summand; /* its factor holds the transform's scale */
    void *fields;
    bool adds;
} ToModes;
