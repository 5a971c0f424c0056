/* The sphere of modes: which it retains, and that each has a place of its own. */
#include "support/harness.h"

#include "spectral/modes/box.h"
#include "spectral/modes/shells.h"
#include "spectral/modes/sphere.h"

#include <stdlib.h>

/* 12 and 24 have modes exactly on the sphere. */
static const int SIDES[][3] = {{12, 12, 12}, {9, 24, 14}, {24, 7, 1}, {10, 75, 1}};

static Grid grid_of(int number)
{
    const int *n = SIDES[number];
    return (Grid){
        .n = {n[X], n[Y], n[Z]}, .length = {1, 2, 3}, .is_2d = number == 3, .dealias = PHASE_SHIFT};
}

static bool is_retained_exactly(const Modes *modes, Index at)
{
    const int64_t points = grid_points(&modes->grid);
    int64_t sum = 0;
    for (int axis = X; axis <= Z; axis++) {
        const int64_t scaled = mode_number(modes, at, axis) * (points / modes->grid.n[axis]);
        sum += scaled * scaled;
    }
    return 9 * sum < 2 * points * points;
}

static void expect_own_places(const Modes *all, int row)
{
    int64_t tiles[64];
    const Modes modes = modes_of_row(all, row, tiles);
    assert_int_equal(modes_per_field(&modes) - TILE,
                     packed_before(all, row + 1) - packed_before(all, row));
    bool *is_taken = calloc(modes_per_field(&modes), sizeof *is_taken);
    for (Index at = {0, 0, 0}; at.j < modes.count[X]; at.j++)
        for (at.k = 0; at.k < modes.count[Z]; at.k++) {
            const int64_t offset = mode_offset(&modes, at);
            assert_int_equal(is_mode(&modes, at), is_retained_exactly(&modes, at));
            assert_int_equal(is_mode(&modes, at), offset < modes_per_field(&modes) - TILE);
            assert_true(offset >= 0 && !is_taken[offset]);
            is_taken[offset] = is_mode(&modes, at);
            assert_true(!is_mode(&modes, at) || shell_of(&modes, at) < shell_count(&modes));
        }
    free(is_taken);
}

static void each_retained_mode_has_a_place_of_its_own(void **state)
{
    (void)state;
    for (int i = 0; i < COUNT_OF(SIDES); i++) {
        const Grid grid = grid_of(i);
        const Modes modes = modes_of(&grid, SINGLE, 1, 0);
        for (int row = 0; row < modes.count[Y]; row++)
            expect_own_places(&modes, row);
    }
}

static void a_box_keeps_each_row_on_its_rank(void **state)
{
    (void)state;
    const Grid grid = grid_of(1);
    for (int rank = 0; rank < 3; rank++) {
        const Modes modes = modes_of(&grid, DOUBLE, 3, rank);
        for (int cut = 0; cut <= modes.cut[Y]; cut++) {
            const Modes box = modes_box(&modes, (int[]){1, cut, 1});
            int found = 0;
            for (Index at = {0, 0, 0}; at.i < modes.rows.count; at.i++)
                if (is_also_in(&box, &modes, at)) {
                    const Index there = place_in(&box, &modes, at);
                    assert_int_equal(there.i, found++);
                    assert_int_equal(mode_number(&box, there, Y), mode_number(&modes, at, Y));
                }
            assert_int_equal(found, box.rows.count);
        }
    }
}

static void a_large_sphere_takes_little_more_than_its_volume(void **state)
{
    (void)state;
    const Grid grid = {
        .n = {1024, 1024, 1024}, .length = {2 * PI, 2 * PI, 2 * PI}, .dealias = PHASE_SHIFT};
    const Modes modes = modes_of(&grid, DOUBLE, 1, 0);
    const double radius = 1024 * sqrt(2) / 3;
    assert_near(largest_wavenumber(&modes), 482, 0);
    /* Each line along z is padded by less than a tile. */
    const double padding = PI * radius * radius * TILE;
    assert_near((double)packed_before(&modes, modes.count[Y]),
                2 * PI / 3 * pow(radius, 3) + padding / 2, padding / 2);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_retained_mode_has_a_place_of_its_own),
        cmocka_unit_test(a_box_keeps_each_row_on_its_rank),
        cmocka_unit_test(a_large_sphere_takes_little_more_than_its_volume),
    };
    return RUN_TESTS(argc, argv, tests);
}
