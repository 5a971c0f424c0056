/* E(k⊥, k∥) about z, for the flows that have a direction of their own. */
#include "base/ranks.h"
#include "statistics/anisotropy_kernels.h"
#include "statistics/families.h"
#include "statistics/statistics.h"

#include <string.h>

#define SUFFIX "anisotropic_spectrum"

static bool is_anisotropic(const Physics *physics)
{
    return wave_frequency(physics) > 0 || physics->buoyancy.present || physics->magnetic.present;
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
    const Families families = families_of(physics);
    for (int i = 0; i < families.count && !families.at[i].is_passive; i++)
        sample_add_along(sample, families.at[i].prefix, SUFFIX, (Axes){{"k_perp", "k_par"}});
}

static Status add_own_rows(const Flow *flow, const RingSquares *squares, double *table)
{
    const Shape shape = table_shape(&flow->modes);
    const size_t bytes = table_size(&flow->modes) * sizeof *table;
    TRY(device_copy_now(flow->device, squares->sums, table, bytes));
    TRY(anisotropy_kernels(flow->device->kind, flow->settings.precision)
            ->gather(flow->device, (Index){1, shape.n[0], shape.n[1]}, squares));
    return device_copy_now(flow->device, table, squares->sums, bytes);
}

/* A table for each row, as reduce_planes would need, is as large as a field. So one table passes
 * from rank to rank, which also adds the rows in their global order. */
static Status sum_in_turn(const Flow *flow, const RingSquares *squares, double *table)
{
    const int size = (int)table_size(&flow->modes);
    const int rank = rank_of(flow->comm);
    const int last = rank_count(flow->comm) - 1;
    memset(table, 0, size * sizeof *table);
    MPI_Recv(table, size, MPI_DOUBLE, rank > 0 ? rank - 1 : MPI_PROC_NULL, 0, flow->comm,
             MPI_STATUS_IGNORE);
    const Status status = add_own_rows(flow, squares, table);
    MPI_Send(table, size, MPI_DOUBLE, rank < last ? rank + 1 : MPI_PROC_NULL, 0, flow->comm);
    MPI_Bcast(table, size, MPI_DOUBLE, last, flow->comm);
    return agree(flow->comm, status);
}

static Status measure_families(Flow *flow, const Sample *sample, Pool *pool)
{
    const Modes *modes = &flow->modes;
    const Modes rings = rings_of(*modes);
    sample_space_evenly(sample, "k_perp", 0, shell_width(&rings));
    sample_space_evenly(sample, "k_par", 0, modes->unit[Z]);
    const int64_t size = table_size(modes);
    double *sums = pool_take(pool, size * sizeof *sums);
    TRY(agree(flow->comm, pool->status));

    const Families families = families_of(&flow->settings.physics);
    for (int i = 0; i < families.count && !families.at[i].is_passive; i++) {
        const Family *family = &families.at[i];
        const ModeFields fields = {*modes, flow_field(flow, flow->state, family->field),
                                   family->count};
        double *table = sample_values(sample, family->prefix, SUFFIX);
        TRY(sum_in_turn(flow, &(RingSquares){fields, sums}, table));
        for (int64_t bin = 0; bin < size; bin++)
            table[bin] /= 2 * shell_width(&rings) * modes->unit[Z];
    }
    return OK;
}

static Status measure(Flow *flow, const Sample *sample)
{
    if (!is_anisotropic(&flow->settings.physics))
        return OK;
    Pool pool = {.device = flow->device};
    const Status status = measure_families(flow, sample, &pool);
    pool_release(&pool);
    return status;
}

static Bytes bytes(const Modes *modes, const Physics *physics)
{
    return (Bytes){.device = is_anisotropic(physics) ? table_size(modes) * sizeof(double) : 0};
}

const Statistic anisotropic_spectra = {list, measure, bytes};
