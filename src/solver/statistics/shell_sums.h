/* Sums over the modes of each shell (see modes/shells.h). */
#pragma once

#include "solver/flow/flow.h"
#include "spectral/modes/shells.h"

/* Of a sum for each shell in each of some rows. */
size_t shell_table_bytes(const Modes *modes, int rows);

/* Collective. `a` and `b` each start `count` consecutive fields of modes, and may be the same. Sets
 * `sums`, shell_count values on the host, to each shell's share of <a.b>, the mean over the box.
 * The bits do not depend on the rank count. */
Status shell_sums(const Flow *flow, const void *a, const void *b, int count, double *sums);

/* The share of a shell's modes that the flow retains. A flat axis counts as having no others. */
double shell_retained_share(const Modes *modes, int shell);

/* Collective. E(k) of the velocity, in the shell that holds k, as if all of that were retained. It
 * reads only that shell's modes. */
Status energy_density_at(Flow *flow, double k, double *density);
