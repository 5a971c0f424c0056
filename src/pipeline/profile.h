/* What a benchmark needs to take a stage apart. */
#pragma once

#include "pipeline/pipeline.h"
#include "pipeline/stopwatch.h"

typedef enum { X_INVERSE, Y_INVERSE, Z_PRODUCTS, Y_FORWARD, X_FORWARD, PASS_COUNT } Pass;

/* Times each Pass on this stopwatch from now on, or with NULL no longer. */
void pipeline_time_passes(Pipeline *pipeline, Stopwatch *stopwatch);

/* Without overlap, a chunk travels only while the device is idle. */
void pipeline_set_overlap(Pipeline *pipeline, bool overlaps);

/* Collective: a stage's messages, without its work. */
Status pipeline_exchange_only(Pipeline *pipeline);

/* By this rank to others, so far. */
size_t pipeline_bytes_sent(const Pipeline *pipeline);
