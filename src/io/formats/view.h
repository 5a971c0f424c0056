/* A view is a text file that Whorl writes for people and never reads back, such as report.yaml.
 * One that is not as Whorl left it is kept under another name before it is replaced. To tell, each
 * directory has a ledger: the hash of every view that was written there. One rank calls these. */
#pragma once

#include "platform/base/files.h"
#include "platform/base/log.h"

#define LEDGER_FILE ".whorl.written"
/* The names of the files that whorl.plot has written into a directory, one on each line. */
#define PLOT_LIST_FILE ".whorl.plots"

/* The hash of a text, given the hash of what comes before it, which is 0 for nothing. */
uint64_t text_hash(uint64_t before, const char *text);
/* False if the file cannot be read. */
bool file_hash(const char *path, uint64_t *hash);

/* Enters in the ledger that a view is about to have this hash. */
Status view_note(const char *path, uint64_t hash);
/* Keeps the file as NAME.edited.EXT, and says so. Replace or remove it next. */
Status view_keep(const char *path, Log log);

Status view_save(const char *path, const char *text, Log log);
Status view_remove(const char *path, Log log);
