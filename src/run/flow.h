/* `problem: flow`, from its case to its output directory. */
#pragma once

#include "run/run.h"

extern const Runner flow_runner;
