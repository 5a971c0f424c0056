/* Sums over the modes of each shell (see equations/shells.h). */
#pragma once

#include "equations/shells.h"
#include "flow/flow.h"

/* Collective. `a` and `b` each start `count` consecutive fields of modes, and may be the same. Sets
 * `sums`, shell_count values on the host, to each shell's share of <a.b>, the mean over the box.
 * The bits do not depend on the rank count. */
Status shell_sums(const Flow *flow, const void *a, const void *b, int count, double *sums);

/* Collective. E(k) of the velocity, in the shell that holds k. It reads only that shell's modes. */
Status energy_density_at(Flow *flow, double k, double *density);
