#include "flow/shell_sums.h"

#include "base/ranks.h"
#include "flow/shell_sums_kernels.h"

static size_t table_bytes(const Modes *modes, int rows)
{
    return (size_t)rows * shell_count(modes) * sizeof(double);
}

static Status sum_rows(const Flow *flow, ShellProducts products, Pool *pool, double **rows)
{
    const size_t bytes = table_bytes(&flow->modes, flow->modes.rows.count);
    products.sums = pool_take(pool, bytes);
    *rows = pool_take_host(pool, bytes);
    TRY(pool->status);
    const Index places = {1, flow->modes.rows.count, products.shells};
    TRY(shell_sums_kernels(flow->device->kind, flow->settings.precision)
            ->gather(flow->device, places, &products));
    return device_copy_now(flow->device, *rows, products.sums, bytes);
}

Status shell_sums(const Flow *flow, const void *a, const void *b, int count, double *sums)
{
    const int shells = shell_count(&flow->modes);
    const ShellProducts products = {flow->modes, a, b, count, shells, NULL};
    Pool pool = {.device = flow->device};
    double *rows = NULL;
    Status status = agree(flow->comm, sum_rows(flow, products, &pool, &rows));
    if (status == OK)
        status = reduce_planes(flow->comm, rows, flow->modes.rows.count, shells, 0, sums);
    pool_release(&pool);
    return status;
}

Status energy_density_at(Flow *flow, double k, double *density)
{
    const Modes *modes = &flow->modes;
    const ShellProducts products = {.modes = *modes,
                                    .a = flow->state,
                                    .b = flow->state,
                                    .count = component_count(&flow->settings.physics),
                                    .shells = shell_at(modes, k) + 1};
    const Index lines = {modes->rows.count, lines_in_row(modes), 1};
    TRY(shell_sums_kernels(flow->device->kind, flow->settings.precision)
            ->sum_last(flow->device, lines, &products, flow->planes));
    TRY(reduce_planes(flow->comm, flow->planes, modes->rows.count, 1, 0, density));
    *density /= 2 * shell_width(modes);
    return OK;
}
