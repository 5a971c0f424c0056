/* Steps a flow from C, and prints its time and its energy: drive CASE.yaml [KEY=VALUE...] */
#include <stdio.h>
#include <stdlib.h>
#include <whorl_flow.h>

static void check(WhorlFlowStatus status)
{
    if (status == WHORL_FLOW_OK)
        return;
    fprintf(stderr, "%s\n", whorl_flow_message());
    MPI_Abort(MPI_COMM_WORLD, (int)status);
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        fputs("usage: drive CASE.yaml [KEY=VALUE...]\n", stderr);
        return EXIT_FAILURE;
    }
    whorl_flow_take_gpu();
    MPI_Init(&argc, &argv);
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    WhorlFlow *flow = NULL;
    check(whorl_flow_from_file(MPI_COMM_WORLD, argv[1], (const char *const *)argv + 2, 0, &flow));
    while (whorl_flow_time(flow) < whorl_flow_end(flow)) {
        double energy = 0;
        check(whorl_flow_step(flow));
        check(whorl_flow_mean(flow, "energy", &energy));
        if (rank == 0)
            printf("%.17g %.17g\n", whorl_flow_time(flow), energy);
    }
    check(whorl_flow_close(flow));
    MPI_Finalize();
    return EXIT_SUCCESS;
}
