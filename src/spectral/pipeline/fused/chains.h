/* Orders the forward y pass, so that a product which two terms share is transformed once. */
#pragma once

#include "spectral/pipeline/fused/arguments.h"

/* Fills in the links and the starts, which come as zeros. Returns the count of chains. */
int list_chains(const Trip *trip, const Summand *summands, YForward *work);
