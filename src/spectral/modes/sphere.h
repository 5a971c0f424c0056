/* How a sphere of modes is packed (see modes.h). All of this is for the host. */
#pragma once

#include "platform/base/pool.h"
#include "spectral/modes/modes.h"

/* Completes modes that are to address a device's memory, whichever their rule. */
void modes_pack(Modes *modes, Pool *pool);

/* The elements that a packed sphere has in the global rows before this one. With count[Y] it is the
 * whole field. They are the same in both precisions. */
int64_t packed_before(const Modes *modes, int row);

/* One global row as modes of their own, for the host to address. `tiles` has room for pitch / TILE.
 * A sphere's row is modes_per_field less the TILE spare elements at its end. */
Modes modes_of_row(const Modes *modes, int row, int64_t *tiles);

/* How many mz a global row has at mx = 0. The rows together make a cylinder. */
int row_length(const Modes *modes, int row);

/* The rank whose rows take the most memory. */
int fullest_rank(const Grid *grid, int ranks);
