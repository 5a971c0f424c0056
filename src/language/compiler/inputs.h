/* The way to physical space: which linear forms of the fields go there, and as which columns. */
#pragma once

#include "language/compiler/forms.h"

/* Rewrites nodes as formulas of a trip's inputs, and fills in those and its columns. What needs an
 * earlier trip joins the compiler's scratch fields. */
void choose_inputs(Compiler *compiler, int *nodes, int count, Trip *trip);
