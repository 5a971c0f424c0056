/* The parts of the benchmark. Each is collective, frees all that it takes, and is BAD_INPUT on all
 * ranks if the memory does not suffice. */
#pragma once

#include "run/case/case.h"
#include "solver/chebyshev/step.h"
#include "spectral/fft/layout.h"
#include "tools/bench/checks.h"
#include "tools/bench/timing.h"

/* One thing that is timed. If it has no repeats, it did not fit or was not called for. */
typedef struct {
    Timing time;
    Accuracy check;
    size_t device_bytes; /* that the fullest rank held */
    char skipped[256];   /* why, if it did not fit */
} Measurement;

static inline bool was_timed(const Measurement *part)
{
    return part->time.repeats > 0;
}

/* Whorl's stage, taken apart. These are times of a stage in the middle of a step. */
typedef struct {
    Path path;
    Timing passes[WALL_PASS_COUNT]; /* a periodic box has the first PASS_COUNT */
    /* The rest is for several ranks. */
    ExchangeKind exchange;
    Timing exchange_alone, with_overlap, without_overlap;
    int64_t bytes_sent; /* by all */
} Profile;

typedef struct {
    MPI_Comm comm;
    Device *device;
    size_t free_bytes; /* for each rank, on its device */
    FlowSettings flow;
    const Case *settings; /* for particles, and a force from formulas or a file */
} Bench;

/* BAD_INPUT, on all ranks, unless each has room for this many bytes. */
Status bench_fits(const Bench *bench, size_t bytes);

/* Where one step from the noise led. */
typedef struct {
    double length;
    Fingerprint velocity;
} FirstStep;

/* Without a profile, it only times whole steps. */
Status time_stage(const Bench *bench, Measurement *part, FirstStep *first, Profile *profile);
Status time_distributed_transform(const Bench *bench, Measurement *part);

/* The rest are for one rank. */
Status time_copy(const Bench *bench, size_t bytes, Measurement *part);

/* The library's own plans for a whole real field, in place. Start them zeroed. */
typedef struct {
    LocalPlan *forward, *inverse;
    size_t field_bytes, work_bytes;
} BarePlans;

/* Leaves the plans to the caller, to close whatever the status. */
Status time_bare_transform(const Bench *bench, BarePlans *plans, Measurement *part);
void bare_plans_close(BarePlans *plans);

/* Checks itself against Whorl's first step. */
Status time_textbook_stage(const Bench *bench, const BarePlans *plans, const FirstStep *first,
                           Measurement *part);
