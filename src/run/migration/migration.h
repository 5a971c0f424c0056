/* All that opens format 1, which Whorl 0.1 wrote. Its cases and HDF5 files are adapted as they are
 * read, and never changed. Only a directory's text files are migrated, when its run goes on.
 *
 * Nothing here is collective, unless it says so. */
#pragma once

#include "io/directory/directory.h"
#include "io/formats/checkpoint.h"
#include "run/case/case.h"
#include "solver/flow/sample.h"

/* Reads the case that a run of format 1 stored, with the defaults that it began with. */
Status migration_case(const char *name, const char *yaml, Case *settings);

/* As input_open, but a checkpoint of format 1 has the attributes of the present one. */
Status migration_open(const char *path, Input **input);
/* The same for an open snapshot of a flow on this grid. */
void migration_adapt_snapshot(Input *input, const Grid *grid);
/* Fills the items that a checkpoint of format 1 lacks, and takes them off the list. */
Status migration_fill_contents(const Input *input, CheckpointContents *contents);
/* Whether a file may, for its format, lack a dataset that a file with the same results has. */
bool migration_excuses(const Input *has, const Input *lacks, const char *name);

/* The file that says how the last launch of a flow in a directory ended. */
FilePath migration_status_path(const char *directory);
/* Lists the pictures that Whorl 0.1 drew of a directory's results, as whorl.plot does its own. */
Status migration_list_plots(const char *directory);
/* Collective. That, and directory_claim. */
Status migration_claim(Directory *directory, ResultKind kind, bool fresh, const char *input);
/* Reads series.csv into a journal with these columns, and keeps the text files in format-1/. The
 * rows up to `last_step` are whole. The journal comes last, so after a kill this can be repeated.
 */
Status migrate_directory(const char *directory, const char *journal, const Sample *columns,
                         int64_t last_step, Log log);
