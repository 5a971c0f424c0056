/* An HDF5 file that grows by a sample at a time. Each quantity is a dataset whose first axis counts
 * the samples, but for the axes, which are stored once. One rank keeps it.
 *
 * A kill can ruin an HDF5 file that is being appended to, so each save writes a new file and
 * renames it into place. Samples wait in memory where that would take more than a twentieth of the
 * time. */
#pragma once

#include "base/files.h"
#include "statistics/sample.h"

typedef struct {
    FilePath path;
    const char *case_text;
    const Sample *sample; /* has a quantity "time" */
    int64_t saved;        /* samples in the file */
    int64_t waiting;      /* and in `buffer`, [quantity][capacity][value] */
    double *buffer;
    double next_save; /* in clock_seconds() */
} History;

/* The host memory that a history of such samples takes, beside the pieces in flight. */
size_t history_bytes(const Sample *sample);

/* Give the first three members first. Keeps at most `count` of the file's samples, and none later
 * than `time`. A damaged file is BAD_INPUT, and stays as it is. */
Status history_open(History *history, int64_t count, double time);
/* Adds the sample's present values. */
Status history_append(History *history);
/* Returns when every sample is on the disk. Also takes a zeroed History. */
Status history_save(History *history);
void history_close(History *history);
