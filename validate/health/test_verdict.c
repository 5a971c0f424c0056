/* One rank's bad memory fails the whole command, and is named. */
#include "io/formats/view.h"
#include "platform/base/device_ops.h"
#include "platform/base/files.h"
#include "support/harness.h"
#include "tools/health/health.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Of the checks at this test's sizes, only the vector addition copies as much at once. */
static Status copy_badly(const Device *device, void *to, size_t to_stride, const void *from,
                         size_t from_stride, size_t row_bytes, size_t rows)
{
    TRY(cpu_ops.copy_rows(device, to, to_stride, from, from_stride, row_bytes, rows));
    if (row_bytes == 16 * MIB)
        ((unsigned char *)to)[row_bytes / 2 + 3] ^= 1U;
    return OK;
}

static void a_flipped_bit_on_the_last_rank_fails_all(void **state)
{
    (void)state;
    const int rank = rank_of(MPI_COMM_WORLD);
    char *words[] = {"grid=8", "product.size=8", "lu.order=4", "lu.batches=2"};
    HealthSettings settings;
    assert_ok(health_settings_read((Overrides){words, COUNT_OF(words)}, &settings));
    char *folder = settings.roundtrip.output.directory;
    snprintf(folder, PATH_SIZE, "verdict_XXXXXX");
    if (rank == 0)
        assert_non_null(mkdtemp(folder));

    DeviceOps ops = cpu_ops;
    ops.copy_rows = rank == 1 ? copy_badly : ops.copy_rows;
    Device device = test_device;
    device.ops = &ops;
    char table[8192] = "";
    FILE *out = fmemopen(table, sizeof table - 1, "w");
    assert_fails(health_check(MPI_COMM_WORLD, &device, &settings, out), FAILED,
                 "1 of 12 checks failed; the first is vector addition, rank 1 on ");
    fclose(out);
    if (rank != 0)
        return;
    assert_non_null(strstr(table, " failed "));
    assert_non_null(strstr(table, "\n  rank 1 on "));
    assert_null(strstr(table, "\n  rank 0 on "));
    const FilePath path = file_path("%s/" DEVICES_FILE, folder);
    const char *const lines[] = {"verdict: failed",
                                 "- {check: vector addition, rank: 0, verdict: passed",
                                 "- {check: vector addition, rank: 1, verdict: failed",
                                 "- {check: round trip 8x8x8, rank: 1, verdict: passed"};
    for (int i = 0; i < COUNT_OF(lines); i++)
        assert_true(find_line(path.text, lines[i], NULL, 0));
    assert_ok(remove_file(path.text));
    assert_ok(remove_file(file_path("%s/" LEDGER_FILE, folder).text));
    assert_int_equal(rmdir(folder), 0);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_flipped_bit_on_the_last_rank_fails_all)};
    return RUN_TESTS(argc, argv, tests);
}
