/* What a case asks to have measured of its own quantities. A quantity is the name of a number: a
 * component of a field, the pressure, or a definition. */
#pragma once

#include "solver/flow/names.h"

enum { MAX_HISTOGRAMS = 10, MAX_HISTOGRAM_BINS = 1 << 20 };

/* A list of these ends at the first without a name. */
typedef struct {
    char name[ITEM_NAME_SIZE];
    int axes; /* 1 or 2 */
    int bins[2];
    char of[2][SCALAR_NAME_SIZE];
    double range[2][2];
    char average[SCALAR_NAME_SIZE]; /* or empty */
} Histogram;

typedef enum { ALONG_X = 1, ALONG_Y, ALONG_Z } ProfileAxis;

typedef struct {
    Names means, extremes, profiles, spectra, averages;
    ProfileAxis profiles_along; /* 0 without profiles */
    Histogram histograms[MAX_HISTOGRAMS];
} Quantities;

static inline int histogram_count(const Quantities *quantities)
{
    int count = 0;
    while (count < MAX_HISTOGRAMS && *quantities->histograms[count].name)
        count++;
    return count;
}
