#include "support/harness.h"

#include "exchange/slab.h"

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

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_ranks_get_the_first_failure),
        cmocka_unit_test(planes_add_in_global_order_and_maxima_keep_nan),
    };
    return RUN_TESTS(argc, argv, tests);
}
