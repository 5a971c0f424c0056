/* Which GPU a rank takes. */
#pragma once

#include "platform/base/status.h"

/* The GPUs that this process sees. With none it is BAD_INPUT, and the message says why. */
Status gpu_count(int *count);
/* Whether such a message is of a driver that is there but does not start. */
bool blames_driver(const char *message);

/* Looks up an environment variable, as getenv does. */
typedef char *(*Environment)(const char *name);

/* The GPU for a rank that sees `count` of them, from the local rank that its launcher gave it. */
int gpu_for_rank(Environment environment, int count);

/* Makes this rank's GPU the current one. Call it before MPI_Init, which may touch the GPU. */
Status gpu_take(void);
/* Makes a GPU that has been opened this thread's current one. A fault shows in the next call. */
void gpu_select(int index);
