/* Ranks 1 and 2 fail, while rank 0 waits for them in a call that they never make.
 * With a path, they are all writing that file at the time. */
#include "base/ranks.h"
#include "cli/cli.h"
#include "io/output.h"

int main(int argc, char **argv)
{
    launch_begin();
    Output *output = NULL;
    if (argc > 1)
        TRY(output_create(MPI_COMM_WORLD, argv[1], "test", "", &output));
    if (rank_of(MPI_COMM_WORLD) == 0)
        MPI_Barrier(MPI_COMM_WORLD);
    return launch_end(output_close(output, FAIL(FAILED, "a fault of its own"), NULL));
}
