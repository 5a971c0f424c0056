/* Ranks 1 and 2 fail, while rank 0 waits for them in a call that they never make. */
#include "base/ranks.h"
#include "cli/cli.h"

int main(void)
{
    launch_begin();
    if (rank_of(MPI_COMM_WORLD) == 0)
        MPI_Barrier(MPI_COMM_WORLD);
    return launch_end(FAIL(FAILED, "a fault of its own"));
}
