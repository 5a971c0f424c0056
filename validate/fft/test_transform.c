#include "support/harness.h"

#include "platform/base/random.h"
#include "platform/exchange/awareness.h"
#include "spectral/fft/transform.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>

/* No two sides alike, primes, sides of 1, and fewer planes than ranks in x, in y and in both. */
static const Grid grids[] = {{.n = {9, 11, 14}}, {.n = {16, 6, 5}}, {.n = {2, 7, 3}},
                             {.n = {13, 3, 8}},  {.n = {1, 2, 37}}, {.n = {5, 1, 1}},
                             {.n = {1, 1, 1}}};
enum { MOST_POINTS = 9 * 11 * 14 };

typedef long double complex Exact;

/* Exact in single precision too. */
static double noise(int64_t key)
{
    return (float)(2 * random_uniform(scramble(key)) - 1);
}

/* The definition, one axis at a time. */
static void direct_dft(const Grid *grid, Exact *values)
{
    static Exact roots[MOST_POINTS];
    static Exact sums[MOST_POINTS];
    const int points = (int)grid_points(grid);
    for (int axis = Z, stride = 1; axis >= X; stride *= grid->n[axis--]) {
        const int n = grid->n[axis];
        for (int j = 0; j < n; j++)
            roots[j] = cexpl(-2 * acosl(-1) * I * j / n);
        for (int at = 0; at < points; at++) {
            const int k = at / stride % n;
            sums[at] = 0;
            for (int j = 0; j < n; j++)
                sums[at] += values[at + (j - k) * stride] * roots[j * k % n];
        }
        for (int at = 0; at < points; at++)
            values[at] = sums[at];
    }
}

/* A rank's block of an array that is [nx][ny][nz] in all, and its copy on the host. */
typedef struct {
    Slab x, y;
    int count, pitch; /* of a row, in values */
    int parts;        /* of a value: 1 if it is real */
    size_t bytes;
    void *device, *host;
} Share;

/* Lists the block's real numbers in the order of its memory, with NaN for padding. */
static int list_numbers(const Share *share, const Grid *grid, const Exact *all, double *numbers)
{
    int count = 0;
    for (int i = share->x.first; i < share->x.first + share->x.count; i++)
        for (int j = share->y.first; j < share->y.first + share->y.count; j++)
            for (int k = 0; k < share->pitch; k++) {
                const Exact *row = all + (i * grid->n[Y] + j) * grid->n[Z];
                numbers[count++] = k < share->count ? (double)creall(row[k]) : NAN;
                if (share->parts == 2)
                    numbers[count++] = (double)cimagl(row[k]);
            }
    return count;
}

static void upload(const Share *share, const TransformShape *shape, const Exact *all)
{
    static double numbers[2 * MOST_POINTS];
    const int count = list_numbers(share, &shape->grid, all, numbers);
    for (int i = 0; i < count; i++)
        if (shape->precision == DOUBLE)
            ((double *)share->host)[i] = numbers[i];
        else
            ((float *)share->host)[i] = (float)numbers[i];
    assert_ok(device_copy_now(&test_device, share->device, share->host, share->bytes));
}

static void compare(const Share *share, const TransformShape *shape, const Exact *all,
                    double factor, double tolerance)
{
    static double numbers[2 * MOST_POINTS];
    const int count = list_numbers(share, &shape->grid, all, numbers);
    assert_ok(device_copy_now(&test_device, share->host, share->device, share->bytes));
    for (int i = 0; i < count; i++) {
        const double value =
            shape->precision == DOUBLE ? ((double *)share->host)[i] : ((float *)share->host)[i];
        if (!isnan(numbers[i]))
            assert_near(value / factor, numbers[i], tolerance);
    }
}

static void check_shape(Exchange *exchange, const TransformShape *shape)
{
    static Exact points[MOST_POINTS];
    static Exact modes[MOST_POINTS];
    const int *n = shape->grid.n;
    const int count = (int)grid_points(&shape->grid);
    for (int i = 0; i < count; i++)
        modes[i] = points[i] = noise(i) + (shape->real ? 0 : I * noise(-1 - i));
    direct_dft(&shape->grid, modes);

    const int ranks = rank_count(MPI_COMM_WORLD);
    const Layout layout = transform_layout(shape, ranks, rank_of(MPI_COMM_WORLD));
    const int parts = shape->real ? 1 : 2;
    Pool pool = {.device = &test_device};
    const Share field = {layout.x,
                         {0, n[Y]},
                         n[Z],
                         2 * layout.row / parts,
                         parts,
                         layout.field_bytes,
                         pool_take(&pool, layout.field_bytes),
                         pool_take_host(&pool, layout.field_bytes)};
    const bool in_place = ranks == 1 && shape->chunk_planes != 1;
    const Share spectrum = {{0, n[X]},
                            layout.y,
                            layout.row,
                            layout.row,
                            2,
                            layout.spectrum_bytes,
                            in_place ? field.device : pool_take(&pool, layout.spectrum_bytes),
                            pool_take_host(&pool, layout.spectrum_bytes)};
    assert_ok(pool.status);

    Transform *transform = NULL;
    const size_t before = test_device.allocated;
    assert_ok(transform_create(MPI_COMM_WORLD, &test_device, exchange, shape, &transform));
    assert_true(test_device.allocated - before <=
                transform_bytes(shape, test_device.kind, ranks).device);

    /* The relative error of one transform (see docs/roundtrip.md); a mode is about sqrt(count). */
    const double bound = 3.4 * precision_epsilon(shape->precision) * (log2(count) + 2);
    upload(&field, shape, points);
    assert_ok(transform_forward(transform, field.device, spectrum.device));
    compare(&spectrum, shape, modes, 1, bound * sqrt(count));
    /* From the exact spectrum, so that nothing left by the forward transform can help. */
    assert_ok(device_zero(&test_device, field.device, field.bytes));
    upload(&spectrum, shape, modes);
    assert_ok(transform_inverse(transform, spectrum.device, field.device));
    compare(&field, shape, points, shape->unscaled_inverse ? count : 1, bound);
    transform_destroy(transform);
    pool_release(&pool);
}

static void check_all_shapes(ExchangeKind kind)
{
    enum { MESSAGE_BYTES = 1000 }; /* cuts messages, and in the middle of a value */
    Exchange *exchange = NULL;
    assert_ok(
        exchange_create_exactly(MPI_COMM_WORLD, &test_device, kind, MESSAGE_BYTES, &exchange));
    for (int grid = 0; grid < COUNT_OF(grids); grid++)
        for (int chunk_planes = 0; chunk_planes <= 2; chunk_planes++)
            for (Precision precision = DOUBLE; precision <= SINGLE; precision++)
                for (int real = 0; real <= 1; real++)
                    check_shape(exchange, &(TransformShape){.grid = grids[grid],
                                                            .precision = precision,
                                                            .real = real,
                                                            .unscaled_inverse = grid == 1,
                                                            .chunk_planes = chunk_planes});
    exchange_destroy(exchange);
}

static void equals_a_direct_dft_with_the_staged_exchange(void **state)
{
    (void)state;
    check_all_shapes(EXCHANGE_STAGED);
}

static void equals_a_direct_dft_with_the_direct_exchange(void **state)
{
    (void)state;
    if (test_device.kind == GPU && mpi_cuda_awareness() != AWARE)
        skip();
    check_all_shapes(EXCHANGE_DIRECT);
}

static void buffers_take_under_a_tenth_of_a_large_slab(void **state)
{
    (void)state;
    for (int side = 1024; side <= 4096; side *= 4)
        for (int ranks = 1; ranks <= 8; ranks++) {
            const TransformShape shape = {.grid.n = {side, side, side}};
            const size_t slab = transform_layout(&shape, ranks, 0).field_bytes;
            assert_int_equal(slab, (size_t)16 * side * side * divide_up(side, ranks));
            assert_true(transform_bytes(&shape, GPU, ranks).device < slab / 10);
        }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equals_a_direct_dft_with_the_staged_exchange),
        cmocka_unit_test(equals_a_direct_dft_with_the_direct_exchange),
        cmocka_unit_test(buffers_take_under_a_tenth_of_a_large_slab),
    };
    return RUN_TESTS(argc, argv, tests);
}
