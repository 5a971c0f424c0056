/* The coefficients of the equations. */
#pragma once

#include "base/common.h"

typedef struct {
    double viscosity;
} Physics;

enum { MAX_FIELDS = 3 };

/* The fields that these equations evolve, in the order of the state: u, v and w come first. */
int field_count(const Physics *physics);
const char *field_name(const Physics *physics, int field);
