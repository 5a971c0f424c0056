/* The XDMF file that shows snapshots as one time series. One rank keeps it.
 *
 * XDMF takes an array's last index for X. So a viewer's (X, Y, Z) is our (z, y, x), and the
 * spacings and the vectors' components are given in that order too. */
#pragma once

#include "base/grid.h"
#include "base/status.h"

/* Starts a series with no snapshots. */
Status xdmf_create(const char *path);

/* Adds all that a snapshot holds. `name` leads to it from the XDMF file's folder. */
Status xdmf_append(const char *path, const Grid *grid, const char *snapshot, const char *name);
