/* Which files in a directory are Whorl's. Nothing here is collective. */
#pragma once

#include "platform/base/files.h"
#include "platform/base/log.h"

#define CASE_FILE "case.yaml"
#define REPORT_FILE "report.yaml"
#define STATUS_FILE ".whorl.status"
#define ROUNDTRIP_FILE "roundtrip.h5"
#define SERIES_FILE "series.csv"
#define SERIES_JOURNAL "series.rows"
#define XDMF_FILE "fields.xdmf"
#define CHECKPOINT_FILE "checkpoint.h5"
#define PREVIOUS_CHECKPOINT_FILE "checkpoint.previous.h5"
#define DAMAGED_CHECKPOINT_FILE "checkpoint.damaged.h5"
#define GPU_FILE "gpu.csv"
#define SWEEP_FILE "sweep.csv"
#define STATISTICS_FILE "statistics.h5"
#define STATISTICS_JOURNAL "statistics.rows"
#define DAMAGED_STATISTICS_FILE "statistics.h5.damaged"
#define AVERAGES_FILE "averages.h5"
#define FIELDS_FOLDER "fields"
#define SLICES_FOLDER "slices"
#define PARTICLES_FOLDER "particles"
#define PARTICLES_XDMF_FILE "particles.xdmf"

typedef enum { NO_RESULTS, ROUNDTRIP_RESULTS, FLOW_RESULTS, SWEEP_RESULTS } ResultKind;

/* What tells Whorl's case.yaml from one that a user keeps in the directory. */
#define CASE_HEADING "# Written by Whorl: every setting of this run.\n"

/* File `number` of a folder, such as fields/000012.h5. */
FilePath numbered_path(const char *folder, int64_t number);

ResultKind find_results(const char *directory);
/* CASE_FILE or REPORT_FILE, if the directory has one that no run left there, or else NULL. */
const char *find_users_file(const char *directory);
/* Whether a file is one of Whorl's own in the directory, and then its path there. */
bool is_own_file(const char *directory, const char *file, FilePath *own);

/* Moves the numbered files of a folder from `first` on, as to ahead/fields-000012.h5. */
Status move_numbered_ahead(const char *folder, int64_t first, Log log);
/* Removes the files that killed launches were writing. */
Status remove_partial_files(const char *directory);
/* Removes the files that whorl.plot has listed as its own. */
Status remove_plots(const char *directory);
/* Removes all that a run writes. */
Status remove_own_files(const char *directory);
