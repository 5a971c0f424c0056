/* A table that grows by a row at a time. One rank keeps it.
 *
 * The rows live in a journal. The CSV file is a view of that, which is never parsed: a user may
 * save or delete it at any moment, and it is then written again. */
#pragma once

#include "io/formats/journal.h"
#include "platform/base/log.h"

#include <sys/stat.h>

enum { MAX_COLUMNS = MAX_QUANTITIES, STEP_COLUMN = 0, TIME_COLUMN = 1 };

typedef struct {
    FilePath path, journal_path;
    Log log;
    Sample columns; /* each a single value; series_open gives it `row` for its values */
    Journal journal;
    int error;      /* the errno of the first row that could not be written */
    bool is_synced; /* no row has come since the last sync */

    /* The view as Whorl left it. */
    int file; /* a descriptor; 0 when closed */
    int64_t bytes;
    uint64_t hash;
    struct stat state;

    double row[MAX_COLUMNS];
} Series;

/* Give the first four members first. Keeps the rows up to `last_step`; see ahead.h for the others.
 * Without rows to keep or to come, there is no view. Whatever this returns, end with series_close.
 */
Status series_open(Series *series, int64_t last_step, bool will_grow);
/* Takes one value for each column. A reader sees the row at once. */
void series_append(Series *series, const double *values);
/* Returns when all rows are on the disk, or fails if one could not be written. This and the next
 * two also take a zeroed Series. */
Status series_sync(Series *series);
/* The same, but it reads all of the view, where the others go by its size and time. */
Status series_finish(Series *series);
void series_close(Series *series);
