#include "platform/base/files.h"
#include "platform/machine/cgroup.h"
#include "support/harness.h"

static size_t limit_under(const char *list)
{
    assert_ok(save_text("cgroups/list", list));
    return cgroup_memory_limit("cgroups/list", "cgroups");
}

/* Slurm limits the job, and puts each task into a group below it that has no limit. */
static void the_lowest_limit_above_the_process_counts(void **state)
{
    (void)state;
    assert_ok(make_directories("cgroups/job/task"));
    assert_ok(save_text("cgroups/job/memory.max", "5000000000\n"));
    assert_ok(save_text("cgroups/job/task/memory.max", "max\n"));
    assert_int_equal(limit_under("0::/job/task\n"), 5000000000);
    assert_int_equal(limit_under("0::/\n"), SIZE_MAX);

    assert_ok(make_directories("cgroups/memory"));
    assert_ok(save_text("cgroups/memory/memory.limit_in_bytes", "4096\n"));
    assert_int_equal(limit_under("5:cpu:/a\n4:memory:/not/mounted\n0::/\n"), 4096);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_lowest_limit_above_the_process_counts)};
    return RUN_TESTS(argc, argv, tests);
}
