/* A killed launch leaves rows that are ahead of its last checkpoint. The next one takes them out of
 * their table, but first saves all of it as ahead/NAME-TIME.EXT, where TIME is the last row's. That
 * stays until the run has passed this time again. One rank calls these. */
#pragma once

#include "platform/base/files.h"
#include "platform/base/log.h"

#define AHEAD_FOLDER "ahead"

/* Makes the folder, gives the name for the copy of the table at `path`, and says what it is for. */
Status ahead_begin(const char *path, double time, Log log, FilePath *copy);
/* Removes the table's copies that end no later than `time`. */
Status ahead_remove(const char *path, double time);
