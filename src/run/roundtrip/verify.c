#include "run/roundtrip/verify.h"

#include "io/hdf/foreign.h"
#include "platform/base/ranks.h"
#include "platform/exchange/slab.h"

#include <float.h>

#define STORED_BYTES (4 * MIB)

static const Grid *grid_of(const Verifier *verifier)
{
    return &verifier->settings->flow.grid;
}

static size_t plane_bytes(const Verifier *verifier)
{
    const int *n = grid_of(verifier)->n;
    return complex_bytes(verifier->settings->flow.precision) * n[Y] * n[Z];
}

static int stored_planes(const Verifier *verifier)
{
    return (int)MIN(divide_up(STORED_BYTES, plane_bytes(verifier)), grid_of(verifier)->n[X]);
}

Status verifier_prepare(Verifier *verifier, Pool *pool)
{
    if (verifier->settings->initial.kind == INITIAL_FILE)
        verifier->stored = pool_take(pool, stored_planes(verifier) * plane_bytes(verifier));
    verifier->rows = pool_take_host(pool, sizeof(double) * MOST_TOTALS * grid_of(verifier)->n[X]);
    return tables_create(pool, grid_of(verifier), &verifier->tables);
}

/* This rank's slab along X or Y. */
static Region slab_region(const Verifier *verifier, void *values, int axis)
{
    const int *n = grid_of(verifier)->n;
    const Slab slab = slab_of(n[axis], rank_count(verifier->comm), rank_of(verifier->comm));
    return (Region){.values = values,
                    .first = {axis == X ? slab.first : 0, axis == Y ? slab.first : 0, 0},
                    .extent = {axis == X ? slab.count : n[X], axis == Y ? slab.count : n[Y], n[Z]},
                    .seed = (uint64_t)verifier->settings->initial.seed,
                    .unit = verifier->unit,
                    .factor = 1};
}

static Region field_region(const Verifier *verifier, void *field)
{
    Region region = slab_region(verifier, field, X);
    if (verifier->settings->initial.kind == INITIAL_SINE)
        region.separable = verifier->tables.sine;
    return region;
}

static Status read_planes(const Verifier *verifier, const Region *region, void *to)
{
    const Array array =
        array_on_grid(grid_of(verifier), COMPLEX_VALUES, verifier->settings->flow.precision);
    const Part part = {verifier->device, to, X, region->first.i, region->extent.i, 0};
    return foreign_read(verifier->input, FIELD_DATASET, &array, &part);
}

/* Adds up the rows that each rank's kernel left, if all of them ran. */
static Status total(const Verifier *verifier, Status ran, const Region *region, int sums,
                    double *totals)
{
    TRY(agree(verifier->comm, ran));
    return reduce_planes(verifier->comm, verifier->rows, (int)region->extent.i, sums, 1, totals);
}

static Status measure(const Verifier *verifier, Region region, Separable weights, double *totals)
{
    region.separable = weights;
    const Status ran = measure_region(verifier->device, verifier->settings->flow.precision,
                                      region.extent, &region, verifier->rows);
    return total(verifier, ran, &region, MEASURE_SUMS, totals);
}

Status verifier_fill(Verifier *verifier, void *field)
{
    Region region = field_region(verifier, field);
    TRY(agree(verifier->comm,
              verifier->input ? read_planes(verifier, &region, field)
                              : fill_region(verifier->device, verifier->settings->flow.precision,
                                            region.extent, &region)));
    /* The first measure only finds the unit for the second. */
    TRY(measure(verifier, region, verifier->tables.probe_spectrum, verifier->start));
    region.unit = verifier->unit = 1 / MAX(verifier->start[LARGEST_PART], DBL_MIN);
    verifier->check_count = 0;
    return measure(verifier, region, verifier->tables.probe_spectrum, verifier->start);
}

/* On the L2 error of one transform, over the L2 norm of its result. */
static double transform_bound(const Verifier *verifier)
{
    const double levels = log2((double)grid_points(grid_of(verifier))) + 2;
    return 3.4 * precision_epsilon(verifier->settings->flow.precision) * levels;
}

/* No error in a field of zeros is no error. */
static double relative(double error, double norm)
{
    return error == 0 ? 0 : error / norm;
}

static void record(Verifier *verifier, Check check)
{
    verifier->checks[verifier->check_count++] = check;
}

static Status check_known_modes(Verifier *verifier, Region region, double norm)
{
    region.separable = verifier->tables.sine_spectrum;
    double errors[MOST_TOTALS];
    const Status ran = compare_region(verifier->device, verifier->settings->flow.precision,
                                      region.extent, &region, verifier->rows);
    TRY(total(verifier, ran, &region, COMPARE_SUMS, errors));
    record(verifier,
           (Check){"spectrum, known modes", "modes_error", "modes_tolerance",
                   relative(sqrt(errors[ERROR_SQUARES]), norm), transform_bound(verifier)});
    return OK;
}

/* The DFT's matrix is symmetric, so for any w the sum of w times the spectrum equals the sum of
 * w's spectrum times the field. With random phases for w, that tests every mode at once. */
Status verifier_check_spectrum(Verifier *verifier, void *spectrum)
{
    const Region region = slab_region(verifier, spectrum, Y);
    const double *start = verifier->start;
    double found[MOST_TOTALS];
    TRY(measure(verifier, region, verifier->tables.probe, found));

    const int *n = grid_of(verifier)->n;
    const double additions = (double)n[Y] * n[Z] + (double)n[X] * rank_count(verifier->comm);
    const double bound = transform_bound(verifier);
    const double norm = sqrt(start[SQUARES] * (double)grid_points(grid_of(verifier)));
    record(verifier, (Check){"spectrum, Parseval", "parseval_error", "parseval_tolerance",
                             relative(fabs(sqrt(found[SQUARES]) - norm), norm),
                             bound + additions * DBL_EPSILON});
    const double gap = hypot(found[PROJECTION_RE] - start[PROJECTION_RE],
                             found[PROJECTION_IM] - start[PROJECTION_IM]);
    record(verifier, (Check){"spectrum, direct DFT", "projection_error", "projection_tolerance",
                             relative(gap, norm), 10 * (bound + sqrt(additions) * DBL_EPSILON)});
    if (verifier->settings->initial.kind == INITIAL_SINE)
        TRY(check_known_modes(verifier, region, norm));
    return OK;
}

/* A file is read once more, a few planes at a time, since no copy of the field is kept. */
static Status compare_planes(const Verifier *verifier, const Region *slab)
{
    const int64_t step = verifier->input ? stored_planes(verifier) : slab->extent.i;
    for (int64_t done = 0; done < slab->extent.i; done += step) {
        Region piece = *slab;
        piece.values = (char *)slab->values + done * plane_bytes(verifier);
        piece.first.i += done;
        piece.extent.i = MIN(step, slab->extent.i - done);
        piece.stored = verifier->stored;
        if (verifier->input)
            TRY(read_planes(verifier, &piece, verifier->stored));
        TRY(compare_region(verifier->device, verifier->settings->flow.precision, piece.extent,
                           &piece, verifier->rows + done * (COMPARE_SUMS + 1)));
    }
    return OK;
}

Status verifier_check_field(Verifier *verifier, void *field)
{
    Region region = field_region(verifier, field);
    region.factor = 1 / (double)grid_points(grid_of(verifier));
    double errors[MOST_TOTALS];
    TRY(total(verifier, compare_planes(verifier, &region), &region, COMPARE_SUMS, errors));

    const double bound = 2 * transform_bound(verifier);
    record(verifier,
           (Check){"field, L2", "l2_error", "l2_tolerance",
                   relative(sqrt(errors[ERROR_SQUARES]), sqrt(verifier->start[SQUARES])), bound});
    record(verifier, (Check){"field, maximum", "max_error", "tolerance",
                             sqrt(errors[LARGEST_ERROR_SQUARE]) / verifier->unit,
                             bound * verifier->start[LARGEST_PART]});
    return OK;
}

Status verifier_verdict(const Verifier *verifier)
{
    for (const Check *c = verifier->checks; c < verifier->checks + verifier->check_count; c++)
        if (!(c->error <= c->tolerance))
            return FAIL(FAILED, "the round trip failed its check (%s): %s is %.3g, over %.3g",
                        c->title, c->error_key, c->error, c->tolerance);
    return OK;
}
