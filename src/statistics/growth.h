/* Finds growth that no source explains, as an unstable step gives long before it overflows.
 *
 * Advection, rotation and a mean field conserve each of these sizes, and diffusion lowers them:
 *     the velocity's, sqrt <u.u + B.B>;  the buoyancy's, sqrt <θ² + N² (u.u + B.B)>;
 *     a scalar's, sqrt <c'²>.
 * Each has a ceiling. Every step raises it by the most that the sources can have added, which takes
 * no pass over the modes. Now and then it is brought down to just above the measured size. */
#pragma once

#include "statistics/means.h"

typedef struct {
    double sizes[MAX_FIELDS]; /* by field */
} Ceilings;

/* As before the first renewal. They let any state pass. */
Ceilings ceilings_unknown(void);
bool ceilings_are_known(const Ceilings *ceilings);

/* After every step. */
void ceilings_raise(Ceilings *ceilings, const Flow *flow);
/* Whether to renew them now: after every tenth step, and after one that may have been unstable. */
bool ceilings_are_due(const Flow *flow);

/* Both take the present means, and are FAILED, with advice, if a size is above its ceiling. The
 * first changes nothing, so outputs may call it at any time. Nothing here is collective. */
Status ceilings_check(const Ceilings *ceilings, const Flow *flow, const Means *means);
Status ceilings_renew(Ceilings *ceilings, const Flow *flow, const Means *means);

/* ---- What the ceilings between walls share ---- */

/* The next field that has a size. A vector's is at its first field. */
int next_sized_field(const Physics *physics, int field);
/* What rounding may add to a field of this size between two renewals. */
double ceiling_rounding(const Flow *flow, double size);
double renewed_ceiling(double ceiling, double size);
Status report_growth(const Flow *flow, int field, double size, double ceiling, const char *cause);
