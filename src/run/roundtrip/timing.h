/* Times a round trip's transform, and the baseline: cuFFT's or FFTW's own 3D plan. */
#pragma once

#include "run/launch/run.h"
#include "spectral/fft/transform.h"

/* The medians of a few trips on noise, until the last rank is done. Neither direction scales. */
typedef struct {
    double forward, inverse; /* seconds; 0 if there was no trip */
} TripTimes;

/* Collective, on a transform that has already run. It overwrites both arrays. */
Status time_transform(const Run *run, Transform *transform, void *field, void *spectrum,
                      TripTimes *times);

/* Collective. Rank 0 takes the whole field for a moment, which the device's peak leaves out. There
 * is no trip if that does not fit, or if it would keep other CPU ranks waiting for long. */
Status time_baseline(const Run *run, const TransformShape *shape, TripTimes *times);
