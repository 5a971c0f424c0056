/* whorl devices: which rank has which GPU, and whether each is right and fast. */
#pragma once

#include "tools/health/settings.h"

#include <stdio.h>

#define DEVICES_FILE "devices.yaml"

/* Collective. Rank 0 writes the table to `out`, and the same to DEVICES_FILE in the settings'
 * directory. FAILED if any check fails on any rank. */
Status health_check(MPI_Comm comm, Device *device, const HealthSettings *settings, FILE *out);
