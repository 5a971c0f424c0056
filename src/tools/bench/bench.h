/* Whorl's speed beside its baselines, all timed in one launch and with their results checked. */
#pragma once

#include "run/problem/dealiasing.h"
#include "tools/bench/parts.h"

/* The plain flow under one dealiasing rule, on the grid that reaches the case's kmax. */
typedef struct {
    FlowSettings flow; /* with the rule's default step */
    Measurement stage;
} RuleCost;

/* Complete on rank 0 only. */
typedef struct {
    Measurement copy;
    size_t copied_bytes;
    Measurement bare_transform, transform;
    Measurement textbook_stage, stage;
    Measurement plain_stage;    /* with nothing but viscosity, if the case has more */
    Measurement one_rank_stage; /* if there are several */
    Profile profile;
    RuleCost rules[DEALIAS_RULES];
} Results;

/* Collective. BAD_INPUT if the case's flow does not fit. A wrong result is no failure yet. */
Status bench_run(MPI_Comm comm, Device *device, const Case *settings, Results *results);

/* FAILED, with the part's name, if any result is wrong. */
Status bench_verdict(const Results *results);
