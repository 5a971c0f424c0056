/* Ranks 1 and 2 fail, while rank 0 waits for them in a call that they never make.
 * With a path, they are all writing that file at the time. */
#include "io/hdf/output.h"
#include "platform/base/files.h"
#include "platform/base/ranks.h"
#include "tools/cli/cli.h"

/* A rank that has given up on the others still saves what is its own, such as statistics. */
static Status save_alone(const char *path)
{
    const FilePath own = file_path("%s.%d", path, rank_of(MPI_COMM_WORLD));
    TRY(remove_file(own.text));
    Output *output = NULL;
    const Status status = output_create(MPI_COMM_SELF, own.text, "test", "", &output);
    TRY(output_close(output, status, NULL));
    return file_exists(own.text) ? OK : FAIL(FAILED, "%s is lost", own.text);
}

int main(int argc, char **argv)
{
    launch_begin();
    Output *output = NULL;
    if (argc > 1)
        TRY(output_create(MPI_COMM_WORLD, argv[1], "test", "", &output));
    if (rank_of(MPI_COMM_WORLD) == 0)
        MPI_Barrier(MPI_COMM_WORLD);
    const Status status = output_close(output, FAIL(FAILED, "a fault of its own"), NULL);
    if (argc > 1)
        save_alone(argv[1]); /* a failure would replace the message that the test expects */
    return launch_end(status);
}
