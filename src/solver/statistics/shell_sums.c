#include "solver/statistics/shell_sums.h"

#include "platform/base/ranks.h"
#include "solver/statistics/shell_sums_kernels.h"

size_t shell_table_bytes(const Modes *modes, int rows)
{
    return (size_t)rows * shell_count(modes) * sizeof(double);
}

static Status sum_rows(const Flow *flow, ShellProducts products, Pool *pool, double **rows)
{
    const size_t bytes = shell_table_bytes(&flow->modes, flow->modes.rows.count);
    products.sums = pool_take(pool, bytes);
    *rows = pool_take_host(pool, bytes);
    TRY(pool->status);
    const Index places = {1, flow->modes.rows.count, products.shells};
    TRY(gather_shells(flow->device, flow->settings.precision, places, &products));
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

/* Counts a shell's modes along an axis from the one with the numbers `m`: all, and the retained. */
static void count_run(const Modes *modes, int shell, int axis, int m[3], int64_t counts[2])
{
    m[axis] = 0;
    const double edge = MAX(shell - 0.5, 0.0) * shell_width(modes);
    const double left = edge * edge - numbers_k_squared(modes, m[X], m[Y], m[Z]);
    for (m[axis] = (int)(sqrt(fmax(left, 0)) / modes->unit[axis]);; m[axis]++) {
        const int found = shell_at(modes, sqrt(numbers_k_squared(modes, m[X], m[Y], m[Z])));
        if (found > shell)
            return;
        const int images = found < shell ? 0 : 1 << ((m[X] > 0) + (m[Y] > 0) + (m[Z] > 0));
        const bool is_kept = m[X] <= modes->cut[X] && m[Y] <= modes->cut[Y] &&
                             m[Z] <= modes->cut[Z] && is_in_sphere(modes, m[X], m[Y], m[Z]);
        counts[0] += images;
        counts[1] += is_kept ? images : 0;
    }
}

double shell_retained_share(const Modes *modes, int shell)
{
    const double outer = (shell + 0.5) * shell_width(modes);
    if (outer <= largest_wavenumber(modes))
        return 1;
    int reach[3];
    int along = X;
    for (int axis = X; axis <= Z; axis++) {
        reach[axis] = modes->cut[axis] > 0 ? (int)(outer / modes->unit[axis]) : 0;
        along = reach[axis] > reach[along] ? axis : along;
    }
    const int a = (along + 1) % 3;
    const int b = (along + 2) % 3;
    int64_t counts[2] = {0, 0};
    int m[3] = {0, 0, 0};
    for (m[a] = 0; m[a] <= reach[a]; m[a]++)
        for (m[b] = 0; m[b] <= reach[b]; m[b]++)
            count_run(modes, shell, along, m, counts);
    return counts[1] > 0 ? (double)counts[1] / (double)counts[0] : 1;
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
    TRY(sum_last_shell(flow->device, flow->settings.precision, lines, &products, flow->planes));
    TRY(reduce_planes(flow->comm, flow->planes, modes->rows.count, 1, 0, density));
    *density /= 2 * shell_width(modes) * shell_retained_share(modes, shell_at(modes, k));
    return OK;
}
