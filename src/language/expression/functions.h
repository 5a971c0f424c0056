/* The functions of vectors and fields: dx, grad, dot and the rest. docs/formulas.md defines them.
 */
#pragma once

#include "language/expression/parser.h"

extern const Function FIELD_FUNCTIONS[];

/* A scope with those also binds these, which no formula can spell: the velocity that advect takes,
 * and any refusal of noise. */
#define ADVECTING "advect()"
#define NOISE "noise()"

Tensor tensor_curl(Tree *tree, Tensor a);
Tensor tensor_identity(const Tree *tree);
