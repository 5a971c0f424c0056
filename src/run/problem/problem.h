/* A run of either problem, a flow or a round trip, from its case to its output directory. */
#pragma once

#include "run/launch/run.h"

/* Collective. Checks the memory and the input, and changes nothing on disk. */
Status run_check(const Run *run);
/* Collective. Checks, and then runs. */
Status run_case(const Run *run);
