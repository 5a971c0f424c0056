/* sweep.csv. It is made from what is in the runs' folders, so it also covers what earlier
 * launches did, and the other tasks of a job array. Nothing here is collective. */
#pragma once

#include "platform/base/log.h"
#include "run/case/sweep.h"

Status summary_save(const Sweep *sweep, Log log);
