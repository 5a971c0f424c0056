/* Noise for the timed work to start from, and how its results are held to be right. */
#pragma once

#include "solver/flow/flow.h"
#include "tools/bench/noise_kernels.h"

/* A relative error, and the most that rounding explains. */
typedef struct {
    double error, bound;
} Accuracy;

static inline bool check_holds(Accuracy check)
{
    return check.error <= check.bound;
}

/* Where some values lie. Every call that takes one is collective. */
typedef struct {
    MPI_Comm comm;
    const Device *device;
    Precision precision;
} Site;

Status points_fill(Site site, Index extent, const PointNoise *noise);
/* The rms difference from the noise, over the noise's own rms. */
Status points_error(Site site, Index extent, const PointNoise *noise, double *error);
/* Of one transform, likewise. */
double transform_bound(const Grid *grid, Precision precision);

Site site_of(const Flow *flow);
Spectra spectra_of(const Flow *flow);
Status spectra_fill(Site site, const Spectra *spectra);

/* With the nonlinear terms in the rate: they move energy between modes, but make none. */
Status check_conservation(Site site, const Spectra *spectra, Accuracy *check);

/* Sums of a velocity's coefficients with random signs. Two velocities' sums differ by about the
 * norm of their difference, so the two need never be in memory together. */
typedef struct {
    double probes[PROBES];
} Fingerprint;

Status take_fingerprint(Site site, const Spectra *spectra, Fingerprint *fingerprint);
/* Whether two ways of taking one step from the noise came to the same velocity. */
Accuracy check_agreement(const FlowSettings *settings, const Fingerprint *a, const Fingerprint *b);
