/* E(k⊥, k∥) about z, for the three-dimensional flows that have a direction of their own. */
#include "platform/base/ranks.h"
#include "solver/statistics/anisotropy_kernels.h"
#include "solver/statistics/statistics.h"

#define SUFFIX "anisotropic_spectrum"

static bool is_anisotropic(const Physics *physics)
{
    if (physics->is_2d)
        return false;
    return rotation_rate(physics) > 0 || physics->buoyancy.present || physics->magnetic.present;
}

static Shape table_shape(const Modes *modes)
{
    const Modes rings = rings_of(*modes);
    return (Shape){{shell_count(&rings), modes->count[Z]}};
}

static int64_t table_size(const Modes *modes)
{
    const Shape shape = table_shape(modes);
    return shape.n[0] * shape.n[1];
}

static void list(const Modes *modes, const Physics *physics, Sample *sample)
{
    if (!is_anisotropic(physics))
        return;
    const Shape shape = table_shape(modes);
    sample_add_axis(sample, "k_perp", shape.n[0]);
    sample_add_axis(sample, "k_par", shape.n[1]);
    const FieldTable table = built_in_fields(physics);
    FOR_EACH_FIELD(field, &table)
        if (!field->is_passive)
            sample_add_along(sample, prefix_of(field).text, SUFFIX, (Axes){{"k_perp", "k_par"}});
}

typedef Status (*RingKernel)(const Device *, Precision, Index, const RingSquares *);

/* Runs a kernel, and fetches the table that it fills. Both kinds of entry have 8 bytes. */
static Status run_and_fetch(const Flow *flow, RingKernel kernel, const RingSquares *squares,
                            void *to, const void *from)
{
    const Shape shape = table_shape(&flow->modes);
    TRY(kernel(flow->device, flow->settings.precision, (Index){1, shape.n[0], shape.n[1]},
               squares));
    return device_copy_now(flow->device, to, from, table_size(&flow->modes) * sizeof(double));
}

/* A table for each row, as reduce_planes would need, is as large as a field. */
static Status sum_rings(const Flow *flow, const RingSquares *squares, uint64_t *units,
                        double *table)
{
    const int size = (int)table_size(&flow->modes);
    MPI_Comm comm = flow->comm;
    TRY(agree(comm, run_and_fetch(flow, find_largest_in_rings, squares, table, squares->largest)));
    MPI_Allreduce(MPI_IN_PLACE, table, size, MPI_DOUBLE, MPI_MAX, comm);
    TRY(agree(comm, device_copy_now(flow->device, squares->largest, table, size * sizeof *table)));
    TRY(agree(comm, run_and_fetch(flow, count_units_in_rings, squares, units, squares->units)));
    MPI_Allreduce(MPI_IN_PLACE, units, size, MPI_UINT64_T, MPI_SUM, comm);
    for (int entry = 0; entry < size; entry++)
        table[entry] *= (double)units[entry] / units_in_largest(&flow->modes);
    return OK;
}

static Status measure(Flow *flow, const Sample *sample, Pool *pool)
{
    if (!is_anisotropic(&flow->settings.physics))
        return OK;
    const Modes *modes = &flow->modes;
    const Modes rings = rings_of(*modes);
    sample_space_evenly(sample, "k_perp", 0, shell_width(&rings));
    sample_space_evenly(sample, "k_par", 0, modes->unit[Z]);
    const int64_t size = table_size(modes);
    RingSquares squares = {.largest = pool_take(pool, size * sizeof(double)),
                           .units = pool_take(pool, size * sizeof(uint64_t))};
    uint64_t *units = pool_take_host(pool, size * sizeof *units);
    TRY(agree(flow->comm, pool->status));

    const FieldTable fields = built_in_fields(&flow->settings.physics);
    FOR_EACH_FIELD(field, &fields) {
        if (field->is_passive)
            continue;
        squares.fields =
            (ModeFields){*modes, flow_field(flow, flow->state, field->first), field->count};
        double *table = sample_values(sample, prefix_of(field).text, SUFFIX);
        TRY(sum_rings(flow, &squares, units, table));
        for (int64_t bin = 0; bin < size; bin++)
            table[bin] /= 2 * shell_width(&rings) * modes->unit[Z];
    }
    return OK;
}

static Bytes bytes(const Modes *modes, const Physics *physics)
{
    const size_t table = is_anisotropic(physics) ? table_size(modes) * sizeof(double) : 0;
    return (Bytes){.device = 2 * table, .host = table};
}

const Statistic anisotropic_spectra = {list, measure, bytes};
