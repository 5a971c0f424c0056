/* A table of k and E(k) in a text file. docs/forcing.md says what forms it may take. */
#pragma once

#include "solver/fourier/spectrum.h"

/* `column` holds E(k), counted from 1; with 0, the table itself must leave no doubt. A fault is
 * BAD_INPUT, with the file and the line. Free spectrum->points even then. It is not collective. */
Status spectrum_table_read(const char *path, int64_t column, Spectrum *spectrum);
