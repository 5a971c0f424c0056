/* Fields that follow from the state. They are made in the flow's rate, as modes, from its first
 * field on. Every call here is collective. */
#pragma once

#include "solver/flow/field_groups.h"

/* The derivatives of one field of the state along each axis. */
Status derive_gradient(Flow *flow, int field);
/* In two dimensions, only its component along z. */
Status derive_vorticity(Flow *flow);
