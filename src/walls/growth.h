/* Finds growth between walls that no source explains, as statistics/growth.h does in a periodic
 * box. The sizes are sqrt <u.u>, and sqrt <c'²> for the buoyancy and each scalar. Nothing here is
 * collective. */
#pragma once

#include "statistics/growth.h"
#include "walls/means.h"

typedef struct {
    Ceilings ceilings;
    /* At the last renewal: the time, and what the walls and the drive added to each size's square
     * in a unit of it. */
    double time;
    double powers[MAX_FIELDS];
    double impulses[MAX_FIELDS]; /* the most that forces have added to each size since */
} WallCeilings;

WallCeilings wall_ceilings_unknown(void);

/* After every step. */
void wall_ceilings_raise(WallCeilings *bounds, const WallFlow *walls);
/* Takes the present means, and is FAILED, with advice, if a size is above its ceiling. */
Status wall_ceilings_renew(WallCeilings *bounds, const Flow *flow, const WallMeans *means);
