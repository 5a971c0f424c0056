#include "run/meeting.h"

#include "base/clock.h"

#include <time.h>

/* Long enough for rank 0 to write the report of a failure that all have agreed on. */
static const double PATIENCE_SECONDS = 10;

void sleep_seconds(double seconds)
{
    const time_t whole = (time_t)seconds;
    nanosleep(&(struct timespec){whole, (long)((seconds - (double)whole) * 1e9)}, NULL);
}

bool all_arrive(MPI_Comm spare, Status status)
{
    const bool failed = status == FAILED || status == BAD_INPUT;
    const double deadline = clock_seconds() + PATIENCE_SECONDS;
    MPI_Request request;
    MPI_Ibarrier(spare, &request);
    for (;;) {
        int arrived = 0;
        MPI_Test(&request, &arrived, MPI_STATUS_IGNORE);
        if (arrived || (failed && clock_seconds() > deadline))
            return arrived;
        sleep_seconds(0.001);
    }
}
