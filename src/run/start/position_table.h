/* A family's positions in a text file, with a row for each particle. It is not collective. */
#pragma once

#include "platform/base/grid.h"
#include "platform/base/status.h"

/* `positions` becomes [count][dimensions], on the host. Free it even after a failure. */
Status position_table_read(const char *path, const Grid *grid, int64_t *count, double **positions);
