/* Whether the grid resolves a field whose smallest scale no theory gives. Its spectrum shows that.
 */
#pragma once

#include "solver/flow/flow.h"

/* Those are a case's own fields, those that gain terms, and all that such a velocity stirs. */
bool is_judged_by_tail(const Physics *physics, const Field *field);

/* Collective. Looks every so many steps, and warns once of each field whose spectrum has spread to
 * the cut-off. One that was rough from the start, as noise is, has not. */
Status warn_of_tails(Flow *flow);
