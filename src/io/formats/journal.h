/* A file of samples that only grows, so that a kill spoils at most its last one. It lists its
 * quantities first, so another release can read it. One rank keeps it. */
#pragma once

#include "platform/base/files.h"
#include "platform/base/log.h"
#include "solver/flow/sample.h"

typedef struct {
    FilePath path;
    int file; /* a descriptor; 0 while there is no file */
    int64_t rows;
    int64_t start, row_bytes;
    bool is_alike;                  /* its rows are laid out as the sample is */
    int64_t places[MAX_QUANTITIES]; /* in a row, in bytes, of the sample's quantities; or -1 */
} Journal;

/* Lists the quantities of a file whose values are all single ones. */
void journal_list(const char *path, Sample *sample);
/* Takes up a file that is there, as far as its rows are whole. If more follow, it is also kept as
 * NAME.damaged, with a warning. */
Status journal_open(const char *path, const Sample *sample, Log log, Journal *journal);
/* Makes the file hold the first `rows` rows and no more, laid out as the sample is, also if it has
 * been deleted. It may overwrite the sample's values. */
Status journal_cut(Journal *journal, const Sample *sample, int64_t rows);
/* Adds the sample's values. A journal that was opened with rows must have been cut. */
Status journal_append(Journal *journal, const Sample *sample);
/* Returns when all rows are on the disk. */
Status journal_sync(const Journal *journal);

/* The values of quantity number `quantity` in a row. They are NaN if the journal has none. */
Status journal_read(const Journal *journal, const Sample *sample, int quantity, int64_t row,
                    double *values);
/* The same for all of them, into the sample's values. */
Status journal_read_row(const Journal *journal, const Sample *sample, int64_t row);

/* Leaves an empty journal, with no file. */
Status journal_remove(Journal *journal);
/* Also takes a zeroed Journal. */
void journal_close(Journal *journal);
