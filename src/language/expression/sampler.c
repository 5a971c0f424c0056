#include "language/expression/sampler.h"

#include "platform/base/points.h"

#include <float.h>
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

/* Fewer points than this are not worth a thread's start. */
enum { POINTS_PER_THREAD = 4096, POINTS_AT_ONCE = 1024 };

int share_of_cores(MPI_Comm comm)
{
    cpu_set_t mine;
    CPU_ZERO(&mine);
    sched_getaffinity(0, sizeof mine, &mine);
    int users[CPU_SETSIZE];
    for (int core = 0; core < CPU_SETSIZE; core++)
        users[core] = CPU_ISSET(core, &mine) != 0;
    MPI_Comm host;
    MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    MPI_Allreduce(MPI_IN_PLACE, users, CPU_SETSIZE, MPI_INT, MPI_SUM, host);
    MPI_Comm_free(&host);
    double share = 0;
    for (int core = 0; core < CPU_SETSIZE; core++)
        share += CPU_ISSET(core, &mine) ? 1.0 / users[core] : 0;
    return MAX((int)lround(share), 1);
}

Scope scope_on_grid(const Grid *grid, const Parameter *parameters)
{
    return (Scope){grid->is_2d ? "xy" : "xyz", .parameters = parameters};
}

/* It fills some lines along the grid's last axis, which are counted through the whole grid. */
typedef struct {
    const Sampler *sampler;
    Expression *formula;
    pthread_t thread;
    bool has_thread;
    int64_t first, end;
    char *values;
    bool failed;
    double point[3], value; /* where it failed */
} Worker;

struct Sampler {
    Sampling sampling;
    bool varies_along_y;
    double line[MAX_SIDE]; /* the coordinates along the last axis */
    Worker workers[];
};

/* Dividing first puts the middle point at exactly half the side, so that `y < pi` is clear-cut. */
static double coordinate(const Grid *grid, int axis, int64_t index)
{
    if (axis == X && grid->has_walls)
        return point_position(grid, axis, index);
    return grid->length[axis] * ((double)index / grid->n[axis]);
}

Status sampler_create(const Sampling *sampling, Sampler **created)
{
    Sampler *sampler = *created = calloc(1, sizeof *sampler + sampling->threads * sizeof(Worker));
    if (!sampler)
        return FAIL(FAILED, "out of host memory for a formula");
    sampler->sampling = *sampling;
    sampler->varies_along_y = expression_mentions(sampling->text, "y");
    const int along = last_axis(&sampling->grid);
    for (int i = 0; i < sampling->grid.n[along]; i++)
        sampler->line[i] = coordinate(&sampling->grid, along, i);
    return OK;
}

void sampler_destroy(Sampler *sampler)
{
    for (int i = 0; sampler && i < sampler->sampling.threads; i++)
        expression_destroy(sampler->workers[i].formula);
    free(sampler);
}

static int lines_per_plane(const Grid *grid)
{
    return grid->is_2d ? 1 : grid->n[Y];
}

static size_t line_bytes(const Sampling *sampling)
{
    return sampling->grid.n[last_axis(&sampling->grid)] * real_bytes(sampling->precision);
}

static void fill_line(Worker *worker, int64_t line, void *values)
{
    const Sampling *sampling = &worker->sampler->sampling;
    const Grid *grid = &sampling->grid;
    const int along = last_axis(grid);
    const double limit = sampling->precision == DOUBLE ? DBL_MAX : FLT_MAX;
    double point[3] = {coordinate(grid, X, line / lines_per_plane(grid)),
                       coordinate(grid, Y, line % lines_per_plane(grid)), 0};
    double found[POINTS_AT_ONCE];
    for (int i = 0; i < grid->n[along]; i++) {
        if (i % POINTS_AT_ONCE == 0) {
            const int count = MIN(POINTS_AT_ONCE, grid->n[along] - i);
            memcpy(found, worker->sampler->line + i, count * sizeof *found);
            expression_along(worker->formula, point, along, count, found);
        }
        const double value = found[i % POINTS_AT_ONCE];
        if (!(fabs(value) <= limit)) {
            worker->failed = true;
            worker->value = value;
            point[along] = worker->sampler->line[i];
            memcpy(worker->point, point, sizeof point);
            return;
        }
        if (sampling->precision == DOUBLE)
            ((double *)values)[i] = value;
        else
            ((float *)values)[i] = (float)value;
    }
}

static void *fill_lines(void *context)
{
    Worker *worker = context;
    const Sampler *sampler = worker->sampler;
    const size_t bytes = line_bytes(&sampler->sampling);
    for (int64_t line = worker->first; line < worker->end && !worker->failed; line++) {
        char *values = worker->values + (line - worker->first) * bytes;
        const bool same_plane = line % lines_per_plane(&sampler->sampling.grid) > 0;
        if (line > worker->first && same_plane && !sampler->varies_along_y)
            memcpy(values, values - bytes, bytes);
        else
            fill_line(worker, line, values);
    }
    return NULL;
}

static Status refuse_value(const Worker *worker)
{
    const double *point = worker->point;
    if (isfinite(worker->value))
        set_failure_message("%g, which is not finite in single precision,", worker->value);
    else
        set_failure_message("not finite (%s)", isnan(worker->value) ? "NaN" : "infinity");
    set_failure_message("%s at x = %g, y = %g", failure_message(), point[X], point[Y]);
    if (!worker->sampler->sampling.grid.is_2d)
        set_failure_message("%s, z = %g", failure_message(), point[Z]);
    return BAD_INPUT;
}

Status sampler_fill(Sampler *sampler, int first, int count, void *values)
{
    const Sampling *sampling = &sampler->sampling;
    const Grid *grid = &sampling->grid;
    const int64_t lines = (int64_t)count * lines_per_plane(grid);
    const int64_t points = lines * grid->n[last_axis(grid)];
    const int busy = (int)MIN(divide_up(points, POINTS_PER_THREAD), sampling->threads);
    Worker *workers = sampler->workers;
    for (int i = 0; i < busy; i++) {
        const int64_t skipped = (int64_t)first * lines_per_plane(grid);
        workers[i] = (Worker){.sampler = sampler,
                              .formula = workers[i].formula,
                              .first = skipped + lines * i / busy,
                              .end = skipped + lines * (i + 1) / busy,
                              .values = (char *)values + lines * i / busy * line_bytes(sampling)};
        if (!workers[i].formula)
            TRY(expression_create(sampling->text, scope_on_grid(grid, sampling->parameters),
                                  &workers[i].formula));
    }
    for (int i = 1; i < busy; i++)
        workers[i].has_thread = !pthread_create(&workers[i].thread, NULL, fill_lines, &workers[i]);
    for (int i = 0; i < busy; i++) {
        if (workers[i].has_thread)
            pthread_join(workers[i].thread, NULL);
        else
            fill_lines(&workers[i]);
    }
    for (int i = 0; i < busy; i++)
        if (workers[i].failed)
            return refuse_value(&workers[i]);
    return OK;
}
