/* An HDF5 file that grows by a sample at a time. Each quantity is a dataset whose first axis counts
 * the samples, but for the axes, which are stored once. One rank keeps it.
 *
 * A kill can ruin an HDF5 file that is being appended to, so each save writes a new file and
 * renames it into place. Samples wait in a journal until they make it a quarter longer. So all the
 * saves together write at most six times its size. */
#pragma once

#include "io/formats/journal.h"
#include "platform/base/log.h"

typedef struct {
    FilePath path, journal_path;
    const char *case_text;
    Log log;
    const Sample *sample; /* has a quantity "time", which rises */
    int64_t saved;        /* samples in the file */
    Journal journal;      /* and those that wait */
} History;

/* The host memory that a history of such samples takes, beside the pieces in flight. */
size_t history_bytes(const Sample *sample);

/* Give the first five members first. Keeps at most `count` of the samples on the disk, and none
 * later than `time`, and saves them; see ahead.h for the others. A damaged file is BAD_INPUT, and
 * stays as it is. */
Status history_open(History *history, int64_t count, double time);
/* Adds the sample's present values. After a failure they do not count as added. */
Status history_append(History *history);
/* Returns when every sample is on the disk. This and the next two also take a zeroed History. */
Status history_sync(const History *history);
/* Returns when every sample is in the file. */
Status history_save(History *history);
void history_close(History *history);
