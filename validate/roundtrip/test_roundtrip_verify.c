/* A round trip's checks must fail when the transform is wrong. */
#include "support/harness.h"

#include "run/roundtrip/verify.h"
#include "spectral/fft/transform.h"

typedef enum { NONE, TURNED_MODE, DOUBLED_MODE, NAN_MODE, SHIFTED_POINT, NAN_POINT } Fault;

/* Changes value `place` of rank 0's array. */
static void spoil(void *array, int place, double re_factor, double im_factor, double shift)
{
    if (rank_of(MPI_COMM_WORLD) != 0)
        return;
    Factor *target = (Factor *)array + place;
    Factor value;
    assert_ok(device_copy_now(&test_device, &value, target, sizeof value));
    value = (Factor){re_factor * value.re + shift, im_factor * value.im};
    assert_ok(device_copy_now(&test_device, target, &value, sizeof value));
}

static Status verdict_on(InitialKind kind, Fault fault)
{
    static Case settings;
    settings = (Case){.flow.grid.n = {9, 11, 14}, .initial = {.kind = kind, .seed = 1}};
    const TransformShape shape = {.grid = settings.flow.grid, .unscaled_inverse = true};
    MPI_Comm comm = MPI_COMM_WORLD;
    const Layout layout = transform_layout(&shape, rank_count(comm), rank_of(comm));
    Exchange *exchange = NULL;
    Transform *transform = NULL;
    assert_ok(exchange_create(comm, &test_device, EXCHANGE_AUTO, &exchange));
    assert_ok(transform_create(comm, &test_device, exchange, &shape, &transform));
    Pool pool = {.device = &test_device};
    void *field = pool_take(&pool, layout.field_bytes);
    void *spectrum = pool_take(&pool, layout.spectrum_bytes);
    Verifier verifier = {.comm = comm, .device = &test_device, .settings = &settings};
    assert_ok(verifier_prepare(&verifier, &pool));

    assert_ok(verifier_fill(&verifier, field));
    assert_ok(transform_forward(transform, field, spectrum));
    /* Each fault of the spectrum is undone, as by an inverse that is wrong in the same way. */
    const int mode = (layout.y.count + 1) * layout.row + 1; /* (1, 1, 1) */
    const double gain = fault == DOUBLED_MODE ? 2 : 1;
    const double turn = fault == TURNED_MODE ? -1 : 1;
    spoil(spectrum, mode, gain, gain * turn, fault == NAN_MODE ? NAN : 0);
    assert_ok(verifier_check_spectrum(&verifier, spectrum));
    spoil(spectrum, mode, 1 / gain, turn / gain, 0);
    assert_ok(transform_inverse(transform, spectrum, field));
    /* The inverse is unscaled, so this is an error of 7e-14: over the bound at one point alone. */
    spoil(field, 20, 1, 1, fault == SHIFTED_POINT ? 1e-10 : fault == NAN_POINT ? NAN : 0);
    assert_ok(verifier_check_field(&verifier, field));

    pool_release(&pool);
    transform_destroy(transform);
    exchange_destroy(exchange);
    return verifier_verdict(&verifier);
}

static void each_fault_fails_the_check_that_is_there_for_it(void **state)
{
    (void)state;
    for (InitialKind kind = INITIAL_SINE; kind <= INITIAL_NOISE; kind++) {
        assert_ok(verdict_on(kind, NONE));
        assert_fails(verdict_on(kind, TURNED_MODE), FAILED, "projection_error");
        assert_fails(verdict_on(kind, DOUBLED_MODE), FAILED, "parseval_error");
        assert_fails(verdict_on(kind, NAN_MODE), FAILED, "parseval_error");
        assert_fails(verdict_on(kind, SHIFTED_POINT), FAILED, "max_error");
        assert_fails(verdict_on(kind, NAN_POINT), FAILED, "l2_error");
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fault_fails_the_check_that_is_there_for_it),
    };
    return RUN_TESTS(argc, argv, tests);
}
