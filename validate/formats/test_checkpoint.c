#include "solver/fourier/basis.h"
#include "support/harness.h"

#include "io/formats/checkpoint.h"
#include "platform/base/files.h"
#include "solver/flow/flow.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CASE_TEXT "problem: flow\n"

enum { STRIDE = 7 }; /* bytes from one flip to the next */

static char path[] = "/tmp/whorl-checkpoint-XXXXXX";
static const FlowSettings SETTINGS = {
    .basis = &fourier_basis, .grid = {.n = {4, 5, 7}, .length = {1, 2, 3}}, .cfl = 1};

static void save(Flow *flow)
{
    CheckpointContents contents;
    contents_begin(&contents, &flow->modes, &flow->now);
    for (int axis = X; axis <= Z; axis++)
        contents_add_modes(&contents, modes_name(&SETTINGS.physics, axis).text,
                           (ModesOnDevice){flow->device, DOUBLE, &flow->modes, flow->state}, axis);
    contents_add_real(&contents, "more/pi", &(double){PI});
    Output *output = NULL;
    assert_ok(output_create(flow->comm, path, "checkpoint", CASE_TEXT, &output));
    assert_ok(output_close(output, checkpoint_write(output, &contents), NULL));
}

/* A file that passes must still say what was written. */
static bool passes(void)
{
    Input *input = NULL;
    Status status = input_open(path, &input);
    if (status == OK)
        status = checkpoint_verify(MPI_COMM_SELF, input);
    if (status == OK) {
        double pi = 0;
        CheckpointContents contents = {0};
        contents_add_real(&contents, "more/pi", &pi);
        assert_ok(checkpoint_read_contents(MPI_COMM_SELF, input, &contents));
        assert_near(pi, PI, 0);
        char *text = input_text(input, "case");
        assert_non_null(text);
        assert_string_equal(text, CASE_TEXT);
        free(text);
    } else {
        assert_fails(status, BAD_INPUT, path);
        assert_false(input_is_newer(path));
    }
    input_close(input);
    return status == OK;
}

static void flip(int file, off_t offset)
{
    unsigned char byte = 0;
    assert_int_equal(pread(file, &byte, 1, offset), 1);
    byte ^= 1U << (offset % 8);
    assert_int_equal(pwrite(file, &byte, 1, offset), 1);
}

/* HDF5 leaves gaps in a file, where a flip does no harm. */
static void no_flipped_bit_or_lost_end_misleads(void **state)
{
    (void)state;
    close(mkstemp(path));
    assert_ok(remove_file(path));
    Flow *flow = NULL;
    assert_ok(flow_create(MPI_COMM_SELF, &test_device, &SETTINGS, &flow));
    save(flow);
    flow_destroy(flow);
    assert_true(passes());

    const int file = open(path, O_RDWR);
    const off_t size = lseek(file, 0, SEEK_END);
    int refused = 0;
    for (off_t offset = 0; offset < size; offset += STRIDE) {
        flip(file, offset);
        refused += !passes();
        flip(file, offset);
    }
    assert_true(refused >= checkpoint_bytes(&SETTINGS.grid, DOUBLE, 3) / STRIDE);
    assert_true(passes());
    for (off_t length = size - 1; length >= 0; length -= 101) {
        assert_int_equal(ftruncate(file, length), 0);
        assert_false(passes());
    }
    close(file);
    assert_ok(remove_file(path));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_flipped_bit_or_lost_end_misleads)};
    return RUN_TESTS(argc, argv, tests);
}
