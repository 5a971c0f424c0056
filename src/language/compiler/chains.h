/* Orders the forward y pass, so that a product which two terms share is transformed once. */
#pragma once

#include "language/compiler/system.h"

void list_chains(const Summand *summands, Trip *trip);
