/* The fields of a start that come from `initial.fields`. */
#pragma once

#include "run/start/context.h"

/* The components that its formulas give a start that has the `given` ones. */
unsigned components_from_formulas(const Case *settings, unsigned given);

/* Adds those to the state, each after the fields that its formula reads. */
Status add_formula_fields(const Start *start, unsigned given);
