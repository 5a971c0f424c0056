/* What the compiler made of a case's equations, for `whorl plan`. */
#pragma once

#include "language/compiler/system.h"

#include <stdio.h>

/* The inputs, products, passes and exact part of a stage, and a note on products of a higher degree
 * than the dealiasing covers. */
void system_describe(const System *system, const char *const *component_names, int degree,
                     FILE *out);

/* The fields that go through the five passes in a stage. A plain flow has 3 + 3 + 8 + 5 + 4. */
int system_transforms(const System *system);
