/* A run of either problem, a flow or a round trip, from its case to its output directory. */
#pragma once

#include "run/run.h"

/* Collective. Finds bad input, but changes nothing on disk. */
Status run_check_input(const Run *run);
/* Collective. Checks the memory and the input. */
Status run_check(const Run *run);
/* Collective. Checks, and then runs. */
Status run_case(const Run *run);
