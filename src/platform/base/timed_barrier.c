#include "platform/base/timed_barrier.h"

#include "platform/base/clock.h"
#include "platform/base/ranks.h"

#include <time.h>

/* Long enough for rank 0 to write the report of a failure that all have agreed on. */
static const double PATIENCE_SECONDS = 10;

/* Once set, this rank is on its way out, and does not wait again at each level. */
static bool gave_up;

void sleep_seconds(double seconds)
{
    const time_t whole = (time_t)seconds;
    nanosleep(&(struct timespec){whole, (long)((seconds - (double)whole) * 1e9)}, NULL);
}

bool timed_barrier(MPI_Comm spare, Status status)
{
    if (rank_count(spare) == 1)
        return true;
    if (gave_up)
        return false;
    const bool failed = status == FAILED || status == BAD_INPUT;
    const double deadline = clock_seconds() + PATIENCE_SECONDS;
    MPI_Request request;
    MPI_Ibarrier(spare, &request);
    while (!gave_up) {
        int arrived = 0;
        MPI_Test(&request, &arrived, MPI_STATUS_IGNORE);
        if (arrived)
            return true;
        sleep_seconds(0.001);
        gave_up = failed && clock_seconds() > deadline;
    }
    return false;
}
