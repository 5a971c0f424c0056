#include "solver/statistics/shell_sums.h"
#include "support/flows.h"

#include <float.h>

enum { MAX_SHELLS = 64 };

static void each_mode_of_taylor_green_is_in_its_shell(void **state)
{
    (void)state;
    FlowSettings settings = settings_for(9, 11, 14);
    settings.grid.length[X] = 6 * PI;
    Flow *flow = flow_from_name(MPI_COMM_WORLD, &settings, TAYLOR_GREEN);
    double sums[MAX_SHELLS];
    assert_ok(shell_sums(flow, flow->state, flow->state, 3, sums));
    /* |k| = sqrt(1/9 + 2) is 4.36 widths of 1/3. */
    const double whole = 2 * means_of(flow).energy;
    for (int shell = 0; shell < shell_count(&flow->modes); shell++)
        assert_near(sums[shell], shell == 4 ? whole : 0, 8 * DBL_EPSILON);
    flow_destroy(flow);
}

/* Shell 2 has 62 modes, of which 18 have |my| = 2. In a plane it has 12, and 6. */
static void a_shell_counts_by_its_retained_modes(void **state)
{
    (void)state;
    for (int is_flat = 0; is_flat <= 1; is_flat++) {
        const Grid grid = {{13, 5, is_flat ? 2 : 16}, {2 * PI, 2 * PI, 2 * PI}, .is_2d = false};
        const Modes modes = modes_of(&grid, DOUBLE, 1, 0);
        assert_true(shell_retained_share(&modes, 1) == 1);
        assert_true(shell_retained_share(&modes, 2) == (is_flat ? 6. / 12 : 44. / 62));
    }
}

static void sum_noise(MPI_Comm comm, const FlowSettings *settings, double *sums)
{
    Flow *flow = flow_from_noise(comm, settings);
    assert_true(shell_count(&flow->modes) <= MAX_SHELLS);
    assert_ok(shell_sums(flow, flow->state, flow->state, 3, sums));
    double density = 0;
    assert_ok(energy_density_at(flow, 2.2 * shell_width(&flow->modes), &density));
    const double share = shell_retained_share(&flow->modes, 2);
    assert_near(2 * density * share * shell_width(&flow->modes) / sums[2], 1, 8 * DBL_EPSILON);
    double total = 0;
    for (int shell = 0; shell < MAX_SHELLS; shell++)
        total += sums[shell];
    /* The same few hundred terms in another order. One lost mode would be 1e-3 of them. */
    assert_near(total / (2 * means_of(flow).energy), 1, 64 * DBL_EPSILON);
    flow_destroy(flow);
}

static void every_mode_counts_once_with_the_same_bits_on_any_ranks(void **state)
{
    (void)state;
    /* The last has modes on the edges of shells. */
    const double boxes[][3] = {{2 * PI, 2 * PI, 2 * PI}, {1, 2.3, 7}, {7, 2.3, 1}, {3, 3, 2}};
    for (int i = 0; i < COUNT_OF(boxes); i++) {
        FlowSettings settings = settings_for(13, 5 + 3 * i, 16);
        for (int axis = X; axis <= Z; axis++)
            settings.grid.length[axis] = boxes[i][axis];
        settings.precision = i == 1 ? SINGLE : DOUBLE;
        double alone[MAX_SHELLS] = {0};
        double together[MAX_SHELLS] = {0};
        sum_noise(MPI_COMM_SELF, &settings, alone);
        sum_noise(MPI_COMM_WORLD, &settings, together);
        assert_memory_equal(alone, together, sizeof alone);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mode_of_taylor_green_is_in_its_shell),
        cmocka_unit_test(a_shell_counts_by_its_retained_modes),
        cmocka_unit_test(every_mode_counts_once_with_the_same_bits_on_any_ranks),
    };
    return RUN_TESTS(argc, argv, tests);
}
