/* Operations on fields of modes between walls. Each is collective, and none may come within a
 * stage: they use the columns and the terms. */
#pragma once

#include "walls/field_kernels.h"
#include "walls/wall_flow.h"

const WallFieldKernels *field_kernels_of(const WallFlow *walls);
/* A field of the state. */
void *state_field(const WallFlow *walls, int field);
/* Force number CASE_FORCE or CALLER_FORCE, or NULL if it does not act at the present time. */
const Prescribed *walls_force(const Flow *flow, int number);

/* Makes `count` fields real again, as they are but for rounding. */
Status walls_make_real(WallFlow *walls, void *fields, int count);
Status walls_add(WallFlow *walls, void *to, double factor, const void *from, int count);
Status walls_differentiate(WallFlow *walls, const void *from, void *to);
/* Leaves it in the flow's rate: in two dimensions, only its component along z. */
Status walls_vorticity(WallFlow *walls);
/* The largest coefficient of div u. */
Status walls_divergence(WallFlow *walls, double *largest);

/* Brings two fields to the columns. `b` may be `a`, or NULL for da/dx. */
Status walls_pair(WallFlow *walls, const void *a, const void *b, WallPair *pair);
/* Their PAIR_SUMS means over the volume, with `offset` taken off a. */
Status walls_pair_means(WallFlow *walls, const void *a, const void *b, double offset,
                        double *means);
/* The sum of <f²> over `count` fields. */
Status walls_mean_square(WallFlow *walls, const void *fields, int count, double *mean_square);
/* Of a field of the state, about its mean over the volume. */
Status walls_variance(WallFlow *walls, int field, double *variance);

/* What a field's plane averages give. */
typedef struct {
    double mean;
    double slopes[2]; /* at the walls */
    double tail;      /* the most that one of the last four degrees adds to those */
} MeanProfile;

/* Also leaves their Chebyshev series in walls->series. */
Status walls_mean_profile(WallFlow *walls, const void *field, MeanProfile *profile);
/* Sets the first degrees of that series, in the state. */
Status walls_set_series(WallFlow *walls, int field, const double *series, size_t count);
