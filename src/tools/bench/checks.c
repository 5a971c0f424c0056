#include "tools/bench/checks.h"

#include "platform/base/ranks.h"

#include <math.h>
#include <stdlib.h>

static double *new_planes(Index extent, int sums)
{
    return calloc(MAX(extent.i, 1) * sums, sizeof(double));
}

/* Frees the planes. `so_far` is how filling them went. */
static Status add_planes(Site site, Status so_far, double *planes, Index extent, int sums,
                         double *totals)
{
    Status status = agree(site.comm, planes ? so_far : FAIL(FAILED, "out of host memory"));
    if (status == OK)
        status = reduce_planes(site.comm, planes, (int)extent.i, sums, 0, totals);
    free(planes);
    return status;
}

Status points_fill(Site site, Index extent, const PointNoise *noise)
{
    return fill_point_noise(site.device, site.precision, extent, noise);
}

Status points_error(Site site, Index extent, const PointNoise *noise, double *error)
{
    double totals[POINT_SUMS] = {0};
    double *planes = new_planes(extent, POINT_SUMS);
    const Status status =
        planes ? compare_point_noise(site.device, site.precision, extent, noise, planes) : FAILED;
    TRY(add_planes(site, status, planes, extent, POINT_SUMS, totals));
    *error = sqrt(totals[POINT_ERROR_SQUARES] / totals[POINT_SQUARES]);
    return OK;
}

/* Each of the log2(points) levels of butterflies adds less than one epsilon. */
double transform_bound(const Grid *grid, Precision precision)
{
    return precision_epsilon(precision) * log2((double)grid_points(grid));
}

Site site_of(const Flow *flow)
{
    return (Site){flow->comm, flow->device, flow->settings.precision};
}

Spectra spectra_of(const Flow *flow)
{
    const Physics *physics = &flow->settings.physics;
    return (Spectra){.modes = flow->modes,
                     .field_stride = modes_per_field(&flow->modes),
                     .field_count = field_count(physics),
                     .vector_count = 1 + physics->magnetic.present,
                     .state = flow->state,
                     .rate = flow->rate};
}

Status spectra_fill(Site site, const Spectra *spectra)
{
    return fill_mode_noise(site.device, site.precision, modes_extent(&spectra->modes), spectra);
}

static Status sum_modes(Site site, const Spectra *spectra,
                        Status (*sum)(const Device *, Precision, Index, const Spectra *, double *),
                        int sums, double *totals)
{
    const Index extent = modes_extent(&spectra->modes);
    double *planes = new_planes(extent, sums);
    const Status status =
        planes ? sum(site.device, site.precision, extent, spectra, planes) : FAILED;
    return add_planes(site, status, planes, extent, sums, totals);
}

/* By Cauchy and Schwarz, the cosine between state and rate is at most the rate's relative error,
 * which is that of two transforms. A rate of zero gives NaN, and fails. */
Status check_conservation(Site site, const Spectra *spectra, Accuracy *check)
{
    double sums[BUDGET_SUMS] = {0};
    TRY(sum_modes(site, spectra, sum_budget, BUDGET_SUMS, sums));
    *check =
        (Accuracy){fabs(sums[STATE_TIMES_RATE]) / sqrt(sums[STATE_SQUARES] * sums[RATE_SQUARES]),
                   2 * transform_bound(&spectra->modes.grid, site.precision)};
    return OK;
}

Status take_fingerprint(Site site, const Spectra *spectra, Fingerprint *fingerprint)
{
    return sum_modes(site, spectra, sum_probes, PROBES, fingerprint->probes);
}

/* The noise's stored coefficients have a norm of about 1, and a step within the CFL limit changes
 * them by less. So each side errs by two transforms at most, and by an epsilon for each update.
 * A sum of n terms in double adds the square root of n epsilons. */
Accuracy check_agreement(const FlowSettings *settings, const Fingerprint *a, const Fingerprint *b)
{
    double squares = 0;
    for (int probe = 0; probe < PROBES; probe++)
        squares += pow(a->probes[probe] - b->probes[probe], 2);
    const Modes modes = modes_of(&settings->grid, settings->precision, 1, 0);
    const double terms = 3.0 * modes.count[X] * modes.count[Z] + modes.count[Y];
    const double each =
        2 * transform_bound(&settings->grid, settings->precision) +
        scheme_stage_count(settings->scheme) * precision_epsilon(settings->precision) +
        sqrt(terms) * precision_epsilon(DOUBLE);
    return (Accuracy){sqrt(squares / PROBES), 2 * each};
}
