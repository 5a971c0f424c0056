#include "support/harness.h"

#include "platform/exchange/slab.h"

#include <math.h>

static void all_ranks_get_the_first_failure(void **state)
{
    (void)state;
    const int last = rank_count(MPI_COMM_WORLD) - 1;
    assert_ok(agree(MPI_COMM_WORLD, OK));
    const Status mine = rank_of(MPI_COMM_WORLD) == last ? FAIL(BAD_INPUT, "from the last") : OK;
    assert_fails(agree(MPI_COMM_WORLD, mine), BAD_INPUT, "from the last");
}

static void planes_add_in_global_order_and_maxima_keep_nan(void **state)
{
    (void)state;
    /* Only first to last does the first column add up to 1. */
    const double rows[4][3] = {{1e16, 2, 1}, {1, 7, NAN}, {-1e16, 3, 5}, {1, 0, 2}};
    const Slab mine = slab_of(4, rank_count(MPI_COMM_WORLD), rank_of(MPI_COMM_WORLD));
    double totals[3];
    assert_ok(reduce_planes(MPI_COMM_WORLD, (const double *)(rows + mine.first), mine.count, 1, 2,
                            totals));
    assert_near(totals[0], 1, 0);
    assert_near(totals[1], 7, 0);
    assert_true(isnan(totals[2]));
}

static void ranks_share_a_gpu_by_its_uuid(void **state)
{
    (void)state;
    const int ranks = rank_count(MPI_COMM_WORLD);
    const int rank = rank_of(MPI_COMM_WORLD);
    const Device even = {.uuid = "GPU-even"};
    const Device odd = {.uuid = "GPU-odd"};
    const Sharers sharers = count_sharers(MPI_COMM_WORLD, rank % 2 ? &odd : &even);
    assert_int_equal(sharers.on_host, ranks);
    assert_int_equal(sharers.on_gpu, rank % 2 ? ranks / 2 : (ranks + 1) / 2);
    assert_int_equal(sharers.before_on_gpu, rank / 2);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_ranks_get_the_first_failure),
        cmocka_unit_test(planes_add_in_global_order_and_maxima_keep_nan),
        cmocka_unit_test(ranks_share_a_gpu_by_its_uuid),
    };
    return RUN_TESTS(argc, argv, tests);
}
