/* Batched LU factorisation and solve. */
#include "platform/base/clock.h"
#include "tools/health/checks.h"

#include <float.h>
#include <string.h>

/* The arrays of each batch lie in one block, which starts with the matrices. */
typedef struct {
    const Algebra *algebra;
    const Device *device;
    Systems on_device, given, found;
    double **addresses; /* on the host: each_matrix, then each_vector */
    size_t bytes;       /* of a block */
} Solving;

static int64_t value_count(const Task *task)
{
    return (int64_t)task->batch * task->order * (task->order + 1);
}

static Systems systems_in(void *block, const Task *task)
{
    Systems systems = {.order = task->order, .count = task->batch, .matrices = block};
    systems.vectors = matrix_of(&systems, task->batch);
    systems.pivots = (int *)vector_of(&systems, task->batch);
    systems.singular = pivots_of(&systems, task->batch);
    return systems;
}

static Status prepare(Checker *checker, const Task *task, Solving *s)
{
    Pool *pool = &checker->pool;
    const size_t list_bytes = sizeof(double *) * 2 * task->batch;
    *s = (Solving){.algebra = &checker->algebra,
                   .device = checker->run.device,
                   .addresses = pool_take_host(pool, list_bytes),
                   .bytes = sizeof(double) * value_count(task) +
                            sizeof(int) * task->batch * (task->order + 1)};
    void *on_device = pool_take(pool, s->bytes);
    void *given = pool_take_host(pool, s->bytes);
    void *found = pool_take_host(pool, s->bytes);
    double **lists = pool_take(pool, list_bytes);
    TRY(memory_taken(pool));

    s->on_device = systems_in(on_device, task);
    s->given = systems_in(given, task);
    s->found = systems_in(found, task);
    for (int64_t place = 0; place < value_count(task); place++)
        s->given.matrices[place] = random_entry(3, place);
    s->on_device.each_matrix = lists;
    s->on_device.each_vector = lists + task->batch;
    for (int i = 0; i < task->batch; i++) {
        s->addresses[i] = matrix_of(&s->on_device, i);
        s->addresses[task->batch + i] = vector_of(&s->on_device, i);
    }
    return device_copy_now(s->device, lists, s->addresses, list_bytes);
}

static Status upload(const void *context)
{
    const Solving *s = context;
    return device_copy(s->device, s->on_device.matrices, s->given.matrices, s->bytes);
}

static Status solve_with(const Algebra *algebra, const Systems *systems)
{
    TRY(algebra->factor(algebra, systems));
    return algebra->solve(algebra, systems);
}

static Status solve(const void *context)
{
    const Solving *s = context;
    return solve_with(s->algebra, &s->on_device);
}

/* A row of a product M x, and the same row of |M||x|. */
typedef struct {
    long double value;
    double size;
} Sum;

/* Adds the terms `first` to `end` of one row of an n x n matrix times x. */
static Sum add_row(Sum sum, const double *matrix, int n, int row, int first, int end, const Sum *x)
{
    for (int j = first; j < end; j++) {
        const double entry = matrix[(size_t)j * n + row];
        sum.value += entry * x[j].value;
        sum.size += fabs(entry) * x[j].size;
    }
    return sum;
}

/* The larger of |P (b - A x)| and |P b - L U x|, each row as a share of |L||U||x|. The first tests
 * the solution, and the second the factors. */
static double system_error(const Solving *s, int system)
{
    const int n = s->given.order;
    const double *lu = matrix_of(&s->found, system);
    const double *solution = vector_of(&s->found, system);
    Sum x[n];
    Sum ux[n];
    double b[n];
    double residual[n];
    for (int i = 0; i < n; i++)
        x[i] = (Sum){solution[i], fabs(solution[i])};
    for (int i = 0; i < n; i++) {
        const Sum ax = add_row((Sum){0}, matrix_of(&s->given, system), n, i, 0, n, x);
        b[i] = vector_of(&s->given, system)[i];
        residual[i] = (double)(b[i] - ax.value);
        ux[i] = add_row((Sum){0}, lu, n, i, i, n, x);
    }
    apply_pivots(n, pivots_of(&s->found, system), b);
    apply_pivots(n, pivots_of(&s->found, system), residual);
    double error = 0;
    for (int i = 0; i < n; i++) {
        const Sum lux = add_row(ux[i], lu, n, i, 0, i, ux);
        const double gap = larger(fabs(residual[i]), (double)fabsl(b[i] - lux.value));
        error = larger(error, gap / lux.size);
    }
    return error;
}

/* `singular` is the one system that should be reported so, or -1. */
static void verify_reports(const Systems *found, int singular, Finding *finding)
{
    for (int system = 0; system < found->count; system++) {
        if ((found->singular[system] > 0) != (system == singular))
            finding_fault(finding, "matrix %d is %s", system,
                          system == singular ? "singular, but is not reported so"
                                             : "reported singular, but is not");
        if (found->singular[system] > 0)
            finding->figures[SINGULAR_INDEX] = system;
    }
}

/* The backward error of a solve by LU is within 3n ε/2 |L||U|, to first order. Twice that also
 * covers a library that multiplies by the pivots' reciprocals. */
static void verify_solutions(const Solving *s, Finding *finding)
{
    const int n = s->found.order;
    for (int64_t i = 0; i < (int64_t)n * s->found.count; i++) {
        if (s->found.pivots[i] < 1 || s->found.pivots[i] > n) {
            finding_fault(finding, "matrix %d has a pivot outside it", (int)(i / n));
            return;
        }
    }
    double error = 0;
    for (int system = 0; system < s->found.count; system++)
        error = larger(error, system_error(s, system));
    finding_judge(finding, error, 3 * n * DBL_EPSILON);
}

/* The matrices go up, and only the solutions come back. */
static Status time_with_transfers(const Solving *s, double *seconds)
{
    const double start = clock_seconds();
    TRY(upload(s));
    TRY(solve(s));
    TRY(device_copy_now(s->device, s->found.vectors, s->on_device.vectors,
                        sizeof(double) * s->found.count * s->found.order));
    *seconds = clock_seconds() - start;
    return OK;
}

/* One system first, in which the library sets up its work area. */
static Status time_lapack(const Algebra *lapack, const Solving *s, double *seconds)
{
    Systems first = s->found;
    first.count = 1;
    TRY(solve_with(lapack, &first));
    memcpy(s->found.matrices, s->given.matrices, s->bytes);
    const double start = clock_seconds();
    TRY(solve_with(lapack, &s->found));
    *seconds = clock_seconds() - start;
    return OK;
}

Status check_lu(Checker *checker, const Task *task, Finding *finding)
{
    Solving s;
    TRY(prepare(checker, task, &s));
    const Trial trial = {upload, solve, &s, s.on_device.matrices, s.bytes, s.found.matrices};
    TRY(trial_run(checker, &trial, finding));
    verify_reports(&s.found, -1, finding);
    verify_solutions(&s, finding);
    if (s.device->kind == GPU)
        TRY(time_with_transfers(&s, &finding->figures[SECONDS_WITH_TRANSFERS]));
    if (checker->lapack.factor)
        TRY(time_lapack(&checker->lapack, &s, &finding->figures[LAPACK_SECONDS]));
    return OK;
}

/* A column of zeros stays exactly zero through the elimination, whatever the rounding. */
Status check_singular(Checker *checker, const Task *task, Finding *finding)
{
    Solving s;
    TRY(prepare(checker, task, &s));
    const int singular = 2 * task->batch / 3;
    double *last_column = matrix_of(&s.given, singular + 1) - task->order;
    memset(last_column, 0, sizeof(double) * task->order);
    TRY(upload(&s));
    TRY(s.algebra->factor(s.algebra, &s.on_device));
    TRY(device_copy_now(s.device, s.found.singular, s.on_device.singular,
                        sizeof(int) * task->batch));
    verify_reports(&s.found, singular, finding);
    return OK;
}
