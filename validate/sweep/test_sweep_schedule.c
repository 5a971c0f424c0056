#include "run/sweep/schedule.h"
#include "support/harness.h"

/* Taken in plain turns, the fine grids of a sweep over two grids would all go to one group. */
static void groups_get_equal_work(void **state)
{
    (void)state;
    const double work[] = {1, 16, 1, 16, 0, 16, 1, 16, 1};
    int group[COUNT_OF(work)];
    share_out(work, COUNT_OF(work), 2, group);
    double load[2] = {0};
    for (int run = 0; run < COUNT_OF(work); run++)
        load[group[run]] += work[run];
    assert_true(load[0] == 34 && load[1] == 34);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(groups_get_equal_work)};
    return RUN_TESTS(argc, argv, tests);
}
