/* A flow's means at one time, under the names of the columns of series.csv. */
#pragma once

#include "equations/physics.h"
#include "formats/series.h"

typedef struct {
    int count;
    char names[MAX_COLUMNS][SCALAR_NAME_SIZE + 16];
    double values[MAX_COLUMNS];
    double total_dissipation; /* of the kinetic energy, by every term; it is no column */
} NamedMeans;

/* The name is the prefix and the suffix, joined. */
void named_means_add(NamedMeans *means, const char *prefix, const char *suffix, double value);
/* NaN if there is no such mean. */
double named_mean(const NamedMeans *means, const char *name);
