/* The pointwise work of conditions.h. Its loops are over the rows and mz, with an extent.i of 1. */
#pragma once

#include "platform/base/variants.h"
#include "spectral/modes/modes.h"

/* A trace is what one component has on the walls: complex in double, as [wall][row][pitch]. */
POINTWISE int64_t trace_offset(const Modes *modes, int component, int wall, int64_t row, int64_t k)
{
    return ((2 * component + wall) * (int64_t)modes->rows.count + row) * modes->pitch + k;
}

typedef struct {
    Modes modes;
    const void *field;
    bool is_gradient[2];
    void *trace;
} WallTracing;

DECLARE_LOOP(take_trace, WallTracing)

/* The same on a plane at 2x/Lx - 1, in the place of the lower wall. */
typedef struct {
    Modes modes;
    const void *field;
    double place;
    void *trace;
} PlaneTracing;

DECLARE_LOOP(take_plane, PlaneTracing)

/* The new data are uniform, or the pattern's. They take the place of `met`. */
typedef struct {
    Modes modes;
    double numbers[2];
    bool is_patterned[2];
    double overshoot;
    const void *pattern;
    void *met, *wanted;
} WallRenewal;

DECLARE_LOOP(renew_trace, WallRenewal)
/* The mean square of the new data less `met`, on each wall. Its extent.j is 1, and i has the rows.
 */
DECLARE_REDUCTION(sum_trace_jumps, WallRenewal)
