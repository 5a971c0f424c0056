/* Whorl's speed beside its baselines, all timed in one launch and with their results checked. */
#pragma once

#include "bench/checks.h"
#include "bench/timing.h"
#include "pipeline/pipeline.h"
#include "problem/memory_check.h"

/* One thing that is timed. If it has no repeats, it did not fit or was not called for. */
typedef struct {
    Timing time;
    Check check;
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
    Timing passes[PASS_COUNT];
    /* The rest is for several ranks. */
    ExchangeKind exchange;
    Timing exchange_alone, with_overlap, without_overlap;
    int64_t bytes_sent; /* by all */
} Profile;

/* Complete on rank 0 only. */
typedef struct {
    Measurement copy;
    size_t copied_bytes;
    Measurement bare_transform, transform;
    Measurement textbook_stage, stage;
    Measurement plain_stage;    /* with nothing but viscosity, if the case has more */
    Measurement one_rank_stage; /* if there are several */
    Profile profile;
} Results;

/* Collective. BAD_INPUT if the case's flow does not fit. A wrong result is no failure yet. */
Status bench_run(MPI_Comm comm, Device *device, const Case *settings, Results *results);

/* FAILED, with the part's name, if any result is wrong. */
Status bench_verdict(const Results *results);
