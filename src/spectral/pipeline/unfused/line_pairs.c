#include "spectral/pipeline/unfused/line_pairs.h"

/* Of one field. The five products of such a block stay in a first-level cache of 32 KiB. */
enum { BLOCK_BYTES = 4096, MOST_PAIRS = 8 };

static Status plan(const LinePairs *pairs, TransformKind kind, LocalPlan **made)
{
    const Setup *setup = pairs->setup;
    const int nz = setup->modes.grid.n[Z];
    const LocalLayout layout = {.stride = 1, .distance = nz};
    const LocalShape shape = {.kind = kind,
                              .precision = setup->precision,
                              .dimensions = 1,
                              .n = {nz},
                              .count = pairs->block_lines / 2,
                              .in = layout,
                              .out = layout};
    return local_plan_create(setup->device, &shape, made);
}

Status line_pairs_open(LinePairs *pairs, const Setup *setup, int spectrum_pitch, Pool *pool)
{
    const size_t pair_bytes = setup->modes.grid.n[Z] * complex_bytes(setup->precision);
    const int count = (int)MIN(MAX(BLOCK_BYTES / pair_bytes, 1), MOST_PAIRS);
    *pairs =
        (LinePairs){.setup = setup, .spectrum_pitch = spectrum_pitch, .block_lines = 2 * count};
    pairs->padded = pool_take(pool, count * pair_bytes);
    pairs->whole = pool_take(pool, count * pair_bytes);
    pairs->zipped = pool_take(pool, count * pair_bytes);
    if (!setup->device || pool->status != OK)
        return pool->status;
    TRY(plan(pairs, COMPLEX_INVERSE, &pairs->inverse));
    return plan(pairs, COMPLEX_FORWARD, &pairs->forward);
}

void line_pairs_close(LinePairs *pairs)
{
    local_plan_destroy(pairs->inverse);
    local_plan_destroy(pairs->forward);
}

typedef Status (*PairLoop)(const Device *, Precision, Index, const PairCopy *);

static Status over_modes(const LinePairs *pairs, PairLoop loop, int lines, void *spectra,
                         void *paired)
{
    const Modes *modes = &pairs->setup->modes;
    const PairCopy copy = {spectra, paired, lines, pairs->spectrum_pitch, modes->grid.n[Z]};
    return loop(pairs->setup->device, pairs->setup->precision,
                (Index){1, divide_up(lines, 2), modes->count[Z]}, &copy);
}

static Status over_points(const LinePairs *pairs, PairLoop loop, int lines, void *zipped,
                          void *points)
{
    const int nz = pairs->setup->modes.grid.n[Z];
    const PairCopy copy = {points, zipped, lines, nz, nz};
    return loop(pairs->setup->device, pairs->setup->precision, (Index){1, divide_up(lines, 2), nz},
                &copy);
}

Status line_pairs_inverse(const LinePairs *pairs, int lines, void *spectra, void *points)
{
    TRY(over_modes(pairs, join_spectra, lines, spectra, pairs->padded));
    return local_plan_run(pairs->inverse, pairs->padded, points, NULL);
}

Status line_pairs_forward(const LinePairs *pairs, int lines, void *spectra, void *points)
{
    TRY(local_plan_run(pairs->forward, points, pairs->whole, NULL));
    return over_modes(pairs, part_spectra, lines, spectra, pairs->whole);
}

Status line_pairs_unzip(const LinePairs *pairs, int lines, void *zipped, void *points)
{
    return over_points(pairs, unzip_points, lines, zipped, points);
}

Status line_pairs_inverse_in_order(const LinePairs *pairs, int lines, void *spectra, void *points)
{
    TRY(line_pairs_inverse(pairs, lines, spectra, pairs->zipped));
    return line_pairs_unzip(pairs, lines, pairs->zipped, points);
}

Status line_pairs_forward_in_order(const LinePairs *pairs, int lines, void *spectra, void *points)
{
    TRY(over_points(pairs, zip_points, lines, pairs->zipped, points));
    return line_pairs_forward(pairs, lines, spectra, pairs->zipped);
}
