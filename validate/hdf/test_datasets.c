#include "support/harness.h"

#include "io/hdf/input.h"
#include "io/hdf/output.h"
#include "platform/base/files.h"
#include "platform/base/pool.h"
#include "platform/exchange/slab.h"

#include <glob.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { NX = 5, NY = 6, NZ = 7, PITCH = 9, ROOM = 2 * NX * NY * PITCH };

static const Grid GRID = {.n = {NX, NY, NZ}, .length = {1, 1, 1}};
static char folder[] = "/tmp/whorl-datasets-XXXXXX";

static FilePath scratch(void)
{
    return file_path("%s/file.h5", folder);
}

static Part own_part(int axis, int64_t pitch, void *values)
{
    const Slab slab = slab_of(GRID.n[axis], rank_count(MPI_COMM_WORLD), rank_of(MPI_COMM_WORLD));
    return (Part){&test_device, values, axis, slab.first, slab.count, pitch};
}

/* Each number is its own place in the whole array. Padding stays zero. */
static void fill(const Array *array, const Part *part, void *host)
{
    const int numbers = array->kind == COMPLEX_VALUES ? 2 : 1;
    memset(host, 0, ROOM * sizeof(double));
    int64_t line = 0;
    for (int row = 0; row < NX * NY; row++) {
        const int plane = part->axis == X ? row / NY : row % NY;
        if (plane < part->first || plane >= part->first + part->count)
            continue;
        for (int k = 0; k < NZ * numbers; k++) {
            const int64_t at = line * (part->pitch ? part->pitch : NZ) * numbers + k;
            if (array->precision == DOUBLE)
                ((double *)host)[at] = row * NZ * numbers + k;
            else
                ((float *)host)[at] = (float)(row * NZ * numbers + k);
        }
        line++;
    }
}

static Spool *spool; /* or NULL */

static void write_file(const Array *stored, Precision precision, const Part *part)
{
    Output *output = NULL;
    assert_ok(output_create(MPI_COMM_WORLD, scratch().text, "test", "a: <b>\n", &output));
    if (spool)
        assert_ok(output_use_spool(output, spool));
    assert_ok(output_define(output, "group/values", stored));
    assert_ok(output_write(output, "group/values", precision, part));
    assert_ok(output_flush(output));
    assert_ok(output_close(output, OK, NULL));
}

/* Writes from slabs along one axis and one precision, and reads into slabs along the other. */
static void there_and_back(Array stored, Precision precision, int axis, int64_t pitch)
{
    Pool pool = {.device = &test_device};
    double expected[ROOM];
    double found[ROOM];
    const Part from = own_part(axis, pitch, pool_take(&pool, sizeof found));
    const Part to = own_part(1 - axis, PITCH - pitch, pool_take(&pool, sizeof found));
    assert_ok(pool.status);
    const Array given = array_on_grid(&GRID, stored.kind, precision);
    fill(&given, &from, expected);
    assert_ok(device_copy_now(&test_device, from.values, expected, sizeof expected));
    write_file(&stored, precision, &from);

    Input *input = NULL;
    assert_ok(input_open(scratch().text, &input));
    Scan scan;
    assert_ok(input_scan(MPI_COMM_WORLD, input, "group/values", &scan));
    assert_true(scan.checksum_matches);
    assert_int_equal(scan.array.precision, stored.precision);
    assert_near(scan.most, NX * NY * NZ * (stored.kind == COMPLEX_VALUES ? 2 : 1) - 1, 0);
    assert_ok(input_read(input, "group/values", &given, &to));
    input_close(input);
    assert_ok(device_copy_now(&test_device, found, to.values, sizeof found));
    fill(&given, &to, expected);
    assert_memory_equal(found, expected, sizeof found);
    pool_release(&pool);
}

static void any_slabs_and_pieces_give_the_same_file(void **state)
{
    (void)state;
    const size_t usual = piece_bytes;
    const size_t caps[] = {NZ * 16, 4 * NZ * 16, 2 * NY * NZ * 16 + 1, usual};
    for (int trial = 0; trial < 48; trial++) {
        piece_bytes = caps[trial % 4];
        /* No spool, one that holds a piece, and one whose ring has an odd end. */
        spool =
            trial < 32 ? NULL : spool_create(&test_device, piece_bytes * (trial < 40 ? 2 : 7) / 2);
        const ValueKind kind = trial & 4 ? COMPLEX_VALUES : REAL_VALUES;
        const Array stored = array_on_grid(&GRID, kind, trial % 3 ? DOUBLE : SINGLE);
        there_and_back(stored, trial % 5 < 3 ? DOUBLE : SINGLE, trial & 8 && !spool ? Y : X,
                       trial & (spool ? 2 : 16) ? PITCH : 0);
        spool_destroy(spool);
    }
    piece_bytes = usual;
}

static void pieces_of_a_huge_array_are_bounded_and_cover_it(void **state)
{
    (void)state;
    const Array array = {COMPLEX_VALUES, DOUBLE, 3, {4096, 4096, 4096}};
    const Part part = {.axis = Y, .first = 100, .count = 1000};
    const Pieces pieces = pieces_of(&array, &part);
    assert_true(pieces.bytes <= piece_bytes);
    int64_t values = 0;
    for (int64_t number = 0; number <= pieces.count; number++) {
        const Piece piece = piece_at(&pieces, number);
        assert_true(piece.values * 16 <= (int64_t)pieces.bytes);
        assert_true(piece.values == 0 || piece.skipped == values);
        values += piece.values;
    }
    assert_int_equal(values, (int64_t)4096 * 1000 * 4096);
}

static FilePath opened_name;
static int opened_anew;

/* Stands between HDF5 and MPI. */
int MPI_File_open(MPI_Comm comm, const char *filename, int amode, MPI_Info info, MPI_File *fh)
{
    opened_name = file_path("%s", filename);
    opened_anew = (amode & MPI_MODE_CREATE) && !file_exists(filename);
    MPI_Barrier(comm);
    return PMPI_File_open(comm, filename, amode, info, fh);
}

/* Lustre stripes a file as it is created, and NFS may remember what a name stood for. */
static void mpi_creates_each_file_under_a_name_of_its_own(void **state)
{
    (void)state;
    FilePath names[2];
    for (int trial = 0; trial < 2; trial++) {
        Output *output = NULL;
        assert_ok(output_create(MPI_COMM_WORLD, scratch().text, "test", "", &output));
        assert_ok(output_close(output, OK, NULL));
        assert_true(opened_anew);
        names[trial] = opened_name;
        assert_string_equal(strrchr(opened_name.text, '.'), ".part");
    }
    assert_string_not_equal(strrchr(names[0].text, '/'), strrchr(names[1].text, '/'));
}

static void a_file_that_fails_leaves_the_old_one(void **state)
{
    (void)state;
    const Array one = {.kind = REAL_VALUES};
    for (int trial = 0; trial < 2; trial++) {
        Output *output = NULL;
        assert_ok(output_create(MPI_COMM_WORLD, scratch().text, "test", "", &output));
        assert_ok(output_whole(output, "value", &one, &(double){trial ? NAN : 3}));
        output_require_finite(output);
        const Status status = output_close(output, OK, NULL);
        assert_fails(status, trial ? FAILED : OK, trial ? "/value is not finite" : "");
    }
    MPI_Barrier(MPI_COMM_WORLD);
    glob_t found;
    assert_int_equal(glob(file_path("%s*.part", scratch().text).text, 0, NULL, &found),
                     GLOB_NOMATCH);
    Input *input = NULL;
    assert_ok(input_open(scratch().text, &input));
    double value = 0;
    const Part all = whole_array(&one, &value);
    assert_ok(input_read(input, "value", &one, &all));
    assert_near(value, 3, 0);
    input_close(input);
}

static void make_folder(void **state)
{
    (void)state;
    if (rank_of(MPI_COMM_WORLD) == 0)
        assert_non_null(mkdtemp(folder));
    MPI_Bcast(folder, sizeof folder, MPI_CHAR, 0, MPI_COMM_WORLD);
}

static void nothing_else_is_left_behind(void **state)
{
    (void)state;
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank_of(MPI_COMM_WORLD) == 0) {
        assert_ok(remove_file(scratch().text));
        assert_int_equal(rmdir(folder), 0);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(make_folder),
        cmocka_unit_test(any_slabs_and_pieces_give_the_same_file),
        cmocka_unit_test(pieces_of_a_huge_array_are_bounded_and_cover_it),
        cmocka_unit_test(mpi_creates_each_file_under_a_name_of_its_own),
        cmocka_unit_test(a_file_that_fails_leaves_the_old_one),
        cmocka_unit_test(nothing_else_is_left_behind),
    };
    return RUN_TESTS(argc, argv, tests);
}
