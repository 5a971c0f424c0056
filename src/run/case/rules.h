/* The defaults and the checks that depend on more than one key. */
#pragma once

#include "run/case/given.h"

/* Reads the values, fills in the defaults and applies the rules. */
Status given_to_case(const Given *given, const char *file, Case *settings);
