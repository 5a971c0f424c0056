/* The functions of a Writer whose records are numbered files.
 *
 * Files that a killed launch wrote after its last checkpoint stay in place, until each is replaced
 * by one of the same time. If the run takes other times or ends sooner, they move to ahead/. */
#pragma once

#include "run/output/writer.h"

Status file_series_roll_back(Outputs *outputs, int writer);
Status file_series_write(Outputs *outputs, int writer);
Status file_series_finish(Outputs *outputs, int writer);
