/* How ranks find out whether a failure is everyone's, or has left the others waiting elsewhere. */
#pragma once

#include "platform/base/status.h"

#include <mpi.h>

/* Collective. Waits, asleep, until all the ranks have come. A rank that has failed waits only ten
 * seconds, and then returns false: the others may be stuck in a call that it never reached, and
 * only ending the launch frees them. So `spare` is a communicator that nothing else uses. */
bool timed_barrier(MPI_Comm spare, Status status);

void sleep_seconds(double seconds);
