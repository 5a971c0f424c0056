/* sin² + cos² = 1, at the speed of the memory. */
#include "tools/health/checks.h"

#include <float.h>

/* Each vector is 256 MiB on a GPU, far more than its caches hold, and 16 MiB on a CPU. */
enum { ROW_PAIRS = 1 << 16 };
static const int ROWS[] = {[CPU] = 16, [GPU] = 256};

typedef struct {
    const Device *device;
    Index extent;
    Vectors vectors;
} Addition;

static Status add(const void *context)
{
    const Addition *addition = context;
    return add_vectors(addition->device, DOUBLE, addition->extent, &addition->vectors);
}

/* CUDA's sine and cosine are within 2 ε. Squaring doubles that, two roundings add ε, and one more
 * covers the terms of second order. */
void verify_sums(const double *sums, int64_t count, Finding *finding)
{
    double error = 0;
    for (int64_t i = 0; i < count; i++)
        error = larger(error, fabs(sums[i] - 1));
    finding_judge(finding, error, 6 * DBL_EPSILON);
}

Status check_vector(Checker *checker, const Task *task, Finding *finding)
{
    (void)task;
    const Device *device = checker->run.device;
    Addition addition = {device, {ROWS[device->kind], 1, ROW_PAIRS}, {.row_pairs = ROW_PAIRS}};
    const int64_t count = 2 * addition.extent.i * ROW_PAIRS;
    const size_t bytes = count * sizeof(double);
    Vectors *vectors = &addition.vectors;
    vectors->a = pool_take(&checker->pool, bytes);
    vectors->b = pool_take(&checker->pool, bytes);
    vectors->sum = pool_take(&checker->pool, bytes);
    double *sums = pool_take_host(&checker->pool, bytes);
    TRY(memory_taken(&checker->pool));

    TRY(fill_squares(device, DOUBLE, addition.extent, vectors));
    TRY(trial_run(checker, &(Trial){NULL, add, &addition, vectors->sum, bytes, sums}, finding));
    verify_sums(sums, count, finding);
    finding->figures[BANDWIDTH] = 3e-9 * (double)bytes / finding->figures[SECONDS];
    finding->figures[SHARE_OF_PEAK] = 100 * finding->figures[BANDWIDTH] / checker->peak_bandwidth;
    return OK;
}
