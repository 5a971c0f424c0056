/* FFTW needs no work area, so this stands in for the local plans, with a library that does. */
#include "support/harness.h"

#include "spectral/fft/batch.h"

#include <stdlib.h>

enum { COUNT = 1003, DISTANCE = 3, WORK_EACH = 100 };

static size_t least_work;

struct LocalPlan {
    int64_t count;
};

Status local_plan_create(const Device *device, const LocalShape *shape, LocalPlan **plan)
{
    (void)device;
    *plan = malloc(sizeof **plan);
    if (!*plan)
        abort();
    (*plan)->count = shape->count;
    return OK;
}

void local_plan_destroy(LocalPlan *plan)
{
    free(plan);
}

size_t local_plan_work_bytes(const LocalPlan *plan)
{
    return MAX((size_t)plan->count * WORK_EACH, least_work);
}

/* Counts a plane loop in each transform's first value. */
Status local_plan_run(const LocalPlan *plan, void *in, void *out, void *work)
{
    (void)work;
    assert_ptr_equal(in, out);
    for (int64_t i = 0; i < plan->count; i++)
        ((double *)out)[2 * DISTANCE * i]++;
    return OK;
}

/* Returns the batch's work area and whole pieces. */
static BatchedPlan check_visits(TransformKind kind, size_t allowance)
{
    const LocalShape shape = {.kind = kind,
                              .count = COUNT,
                              .in.distance = DISTANCE * (kind == REAL_FORWARD ? 2 : 1),
                              .out.distance = DISTANCE * (kind == REAL_INVERSE ? 2 : 1)};
    double values[2 * DISTANCE * (COUNT + 1)] = {0};
    BatchedPlan batch;
    assert_ok(batch_create(&test_device, shape, allowance, &batch));
    assert_ok(batch_run(&batch, values, NULL));
    for (int i = 0; i < COUNT_OF(values); i++)
        assert_near(values[i], i % (2 * DISTANCE) == 0 && i < 2 * DISTANCE * COUNT, 0);
    const BatchedPlan figures = {.pieces = batch.pieces, .work_bytes = batch.work_bytes};
    batch_destroy(&batch);
    return figures;
}

static void pieces_cover_the_batch_once_within_the_allowance(void **state)
{
    (void)state;
    least_work = 0;
    for (TransformKind kind = COMPLEX_FORWARD; kind <= REAL_INVERSE; kind++) {
        for (size_t allowance = WORK_EACH; allowance < COUNT * WORK_EACH; allowance *= 3)
            assert_true(check_visits(kind, allowance).work_bytes <= allowance);
        assert_int_equal(check_visits(kind, COUNT * WORK_EACH).pieces, 1);
        assert_int_equal(check_visits(kind, 0).work_bytes, WORK_EACH);
    }
}

static void a_work_area_that_cannot_shrink_does_not_shred_the_batch(void **state)
{
    (void)state;
    least_work = COUNT * WORK_EACH;
    assert_true(check_visits(COMPLEX_FORWARD, WORK_EACH).pieces <= 2);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pieces_cover_the_batch_once_within_the_allowance),
        cmocka_unit_test(a_work_area_that_cannot_shrink_does_not_shred_the_batch),
    };
    return RUN_TESTS(argc, argv, tests);
}
