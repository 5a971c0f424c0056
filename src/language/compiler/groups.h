/* Shares a trip's products out to z kernels, and assembles their routines. */
#pragma once

#include "language/compiler/forms.h"

/* Both take formulas of inputs. The first renumbers the products, and gives each one's new place.
 * Its `gauge` is ZERO for none. */
void group_products(Compiler *compiler, const int *products, int gauge, Trip *trip, int *places);
void group_in_order(Compiler *compiler, const int *products, Trip *trip);
