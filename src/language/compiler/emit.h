/* What the fused kernels are compiled with, as macros. Only literal numbers are in it: a
 * parameter's value is read from the tables, so a sweep compiles once. */
#pragma once

#include "language/compiler/system.h"
#include "platform/base/status.h"

/* The caller frees these. They are NULL if the memory has run out. */
char *group_source(const System *system, const Trip *trip, int group);
char *links_source(const System *system, const Trip *trip);
char *equation_source(const System *system, const Equation *equation);

Status find_fingerprints(System *system);
