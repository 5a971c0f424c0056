#pragma once

#include "run/case/sweep.h"

/* Refuses a run's own case.yaml that names another directory than the one where it lies, as it does
 * after a copy. Whichever of the two the user means, the other must not be overwritten. */
Status check_case_place(const char *path, const Sweep *sweep);
