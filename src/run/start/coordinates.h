/* The datasets /x, /y and /z, which say where a file's fields were sampled. Not collective. */
#pragma once

#include "io/hdf/input.h"
#include "platform/base/log.h"

/* Refuses any that the file has, unless it holds the grid's points, from whatever origin. */
Status check_coordinates(const Grid *grid, const Input *input);

/* Between walls nothing else would show that a file without /x has other points. */
void warn_of_assumed_points(const Grid *grid, const Input *input, Log log);
