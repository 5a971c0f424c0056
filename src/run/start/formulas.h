/* The fields of a start that come from `initial.fields`. */
#pragma once

#include "run/start/context.h"

/* Adds to the state those that are not `given`, each after the fields that its formula reads. */
Status add_formula_fields(const Start *start, unsigned given);
