/* Which rank has which GPU, and what is amiss in that. */
#pragma once

#include "run/launch/run.h"

/* One rank's device. It holds no pointers, so it can be sent as bytes. */
typedef struct {
    char host[MPI_MAX_PROCESSOR_NAME], name[256];
    size_t free_bytes, total_bytes;
    /* The rest is for GPUs. */
    char uuid[48], driver[80];
    int index;
    int memory_khz, bus_bits;
    int cuda_driver, cuda_runtime, cufft, cublas; /* versions, as each library numbers them */
    char nvml_fault[256];                         /* why gpu.csv would lack this GPU */
} Identity;

/* Its memory is as the launch measured it, before any library took some. */
Status identify(const Run *run, Identity *identity);
/* In GB/s. NaN if it is not known. */
double peak_bandwidth(const Identity *identity);

/* Collective. The side of the largest cubic flow that fits every rank, among the powers of two and
 * three times those. */
Status largest_flow(const Run *run, Precision precision, int *side);

enum { MOST_WARNINGS = 32, WARNING_SIZE = 1024 };

typedef struct {
    char lines[MOST_WARNINGS][WARNING_SIZE];
    int count, left_out;
} Warnings;

/* Where the lines run out, the last one counts the rest. */
void warn_of(Warnings *warnings, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* GPUs that are shared, unequal or already in use. */
void warn_of_placement(const Identity *all, int ranks, Warnings *warnings);
/* A rank that took `times` the median time of a check, if that is far more and its GPU is its own.
 */
void warn_of_speed(const Identity *all, int ranks, int rank, double times, const char *check,
                   Warnings *warnings);
/* The ranks on a rank's GPU, itself included. */
int ranks_on_gpu(const Identity *all, int ranks, int rank);
