/* Wall-clock time. */
#pragma once

/* Seconds since some fixed moment. It never runs backward, and needs no MPI. */
double clock_seconds(void);
