/* What a run will take in work and in disk space, as far as its case tells. */
#pragma once

#include "run/case/case.h"

/* A flow's step, and how many it takes. Under a CFL number they are guesses, for a top speed of 1.
 */
double expected_step(const FlowSettings *flow);
double expected_steps(const Case *settings);
/* Points times stages. A round trip counts as one stage. */
double expected_work(const Case *settings);

/* The most ranks that all get planes, and enough points to outweigh their messages. */
int useful_ranks(const Case *settings);

/* How often an output with this interval is written, from output.from on. */
double output_count(const Case *settings, double interval);
/* The size of a flow's snapshot, or of a round trip's file. */
double snapshot_bytes(const Case *settings);
/* All of a run's HDF5 files together. */
double disk_bytes(const Case *settings);

/* What constant-power forcing will come to, once the flow is stationary. */
typedef struct {
    double reynolds_lambda, turnover_time, kmax_eta;
} Turbulence;
Turbulence expected_turbulence(const FlowSettings *flow);
