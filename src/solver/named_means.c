#include "solver/named_means.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

void named_means_add(NamedMeans *means, const char *prefix, const char *suffix, double value)
{
    snprintf(means->names[means->count], sizeof *means->names, "%s%s", prefix, suffix);
    means->values[means->count++] = value;
}

double named_mean(const NamedMeans *means, const char *name)
{
    for (int i = 0; i < means->count; i++)
        if (strcmp(means->names[i], name) == 0)
            return means->values[i];
    return NAN;
}
