/* Pools that share an arena. */
#include "platform/base/arena.h"
#include "platform/base/pool.h"
#include "support/harness.h"

static void gaps_are_used_again_and_the_rest_is_allocated(void **state)
{
    (void)state;
    Pool first = {.device = &test_device};
    Pool second = first;
    assert_ok(arena_open(&test_device, 3 * MIB));
    char *a = pool_take(&first, MIB);
    char *b = pool_take(&second, MIB - 1);
    assert_ptr_equal(b, a + MIB);
    assert_ok(device_copy_now(&test_device, a, &(int){7}, sizeof(int)));
    assert_ok(device_copy_now(&test_device, b, &(int){8}, sizeof(int)));
    pool_release(&first);

    const uintptr_t too_large = (uintptr_t)pool_take(&first, 2 * MIB);
    assert_not_in_range(too_large, (uintptr_t)a, (uintptr_t)a + 3 * MIB);
    assert_ptr_equal(pool_take(&first, MIB + 1), b + MIB);
    assert_ptr_equal(pool_take(&first, MIB), a);
    int values[2];
    assert_ok(device_copy_now(&test_device, &values[0], a, sizeof(int)));
    assert_ok(device_copy_now(&test_device, &values[1], b, sizeof(int)));
    assert_memory_equal(values, ((int[]){0, 8}), sizeof values);

    assert_ok(first.status);
    pool_release(&first);
    pool_release(&second);
    assert_int_equal(test_device.allocated, 0);
    arena_close(&test_device);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gaps_are_used_again_and_the_rest_is_allocated)};
    return RUN_TESTS(argc, argv, tests);
}
