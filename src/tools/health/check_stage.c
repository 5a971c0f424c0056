/* Time steps of the solver, on the path that a run would take, against an exact solution of the
 * Navier-Stokes equations: an ABC flow A of wavenumber k, in a uniform stream U, is
 * U + exp(-ν k² t) A(x - U t). Every product of two components takes part in it. */
#include "platform/base/clock.h"
#include "platform/base/ranks.h"
#include "solver/flow/start.h"
#include "tools/health/checks.h"
#include "tools/health/settings.h"

#include <float.h>
#include <stdio.h>

static const double STREAM[3] = {1, -0.75, 0.5};
/* The angle by which a step moves the waves. The scheme's error is its fifth power over 300, which
 * is under ε. */
static const double STEP_PHASE = 0x1p-9;
enum { STEPS = 2 }; /* the first also loads the code */

typedef struct {
    Flow *flow;
    int wavenumber;
    double *plane; /* on the host, [ny][nz] */
    double error;
} Solution;

static double phase(const Solution *solution, int axis, int point)
{
    const int n = solution->flow->settings.grid.n[axis];
    const int k = solution->wavenumber;
    return 2 * PI * (k * point % n) / n - k * STREAM[axis] * solution->flow->now.time;
}

static double exact_velocity(const Solution *solution, int component, int x, int64_t in_plane)
{
    const Flow *flow = solution->flow;
    const int nz = flow->settings.grid.n[Z];
    const int point[3] = {x, (int)(in_plane / nz), (int)(in_plane % nz)};
    const int next = (component + 1) % 3;
    const int last = (component + 2) % 3;
    const double k = solution->wavenumber;
    return STREAM[component] +
           exp(-flow->settings.physics.viscosity * k * k * flow->now.time) *
               (sin(phase(solution, last, point[last])) + cos(phase(solution, next, point[next])));
}

static int64_t plane_points(const Grid *grid)
{
    return (int64_t)grid->n[Y] * grid->n[Z];
}

static Status fill_planes(void *context, int component, Slab planes, void *values)
{
    const Solution *solution = context;
    const int64_t points = plane_points(&solution->flow->settings.grid);
    for (int x = 0; x < planes.count; x++) {
        for (int64_t i = 0; i < points; i++)
            solution->plane[i] = exact_velocity(solution, component, planes.first + x, i);
        TRY(device_copy_now(solution->flow->device, (double *)values + x * points, solution->plane,
                            points * sizeof(double)));
    }
    return OK;
}

static Status compare_planes(void *context, const Batch *batch)
{
    Solution *solution = context;
    const int64_t points = plane_points(&solution->flow->settings.grid);
    for (int component = X; component <= Z; component++) {
        const double *values = (double *)batch->values + component * batch->field_stride;
        for (int x = 0; x < batch->planes.count; x++) {
            TRY(device_copy_now(solution->flow->device, solution->plane, values + x * points,
                                points * sizeof(double)));
            for (int64_t i = 0; i < points; i++) {
                const double exact =
                    exact_velocity(solution, component, batch->planes.first + x, i);
                solution->error = larger(solution->error, fabs(solution->plane[i] - exact));
            }
        }
    }
    return OK;
}

static Status advance(Solution *solution, Finding *finding)
{
    Flow *flow = solution->flow;
    TRY(flow_start_from(flow, (FieldSource){~0U, fill_planes, solution}));
    for (int step = 0; step < STEPS; step++) {
        const double began = clock_seconds();
        TRY(flow_step(flow, INFINITY));
        TRY(device_wait(flow->device));
        finding->figures[SECONDS] =
            (clock_seconds() - began) / scheme_stage_count(flow->settings.scheme);
    }
    const PlaneLoop loop = {
        .from = flow->state, .from_count = 3, .callback = compare_planes, .context = solution};
    TRY(pipeline_each_plane(flow->pipeline, &loop));

    /* Values up to 3 are rounded in each of the log2(points) levels of two transforms, and in each
     * of ten stages. */
    const double levels = log2((double)grid_points(&flow->settings.grid));
    finding_judge(finding, solution->error, 3 * (2 * levels + 10) * DBL_EPSILON);
    return OK;
}

Status check_stage(Checker *checker, const Task *task, Finding *finding)
{
    (void)task;
    const Run *run = &checker->run;
    Case plain;
    TRY(plain_flow_case(&run->settings->flow, &plain));
    FlowSettings *settings = &plain.flow;
    const int *n = settings->grid.n;
    /* The largest that all three axes retain. */
    Solution solution = {.wavenumber = (MIN(n[X], MIN(n[Y], n[Z])) - 1) / 3};
    settings->physics.viscosity = 1.0 / MAX(solution.wavenumber, 1);
    settings->step = STEP_PHASE / MAX(solution.wavenumber, 1);
    solution.plane = pool_take_host(&checker->pool, plane_points(&settings->grid) * sizeof(double));
    TRY(agree(run->comm, checker->pool.status));

    TRY(flow_create(run->comm, run->device, settings, &solution.flow));
    snprintf(finding->pipeline, sizeof finding->pipeline, "%s",
             case_word("pipeline", (int)pipeline_path(solution.flow->pipeline)));
    const Status status = advance(&solution, finding);
    flow_destroy(solution.flow);
    return status;
}
