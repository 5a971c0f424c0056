/* Whether a user has added to a file that Whorl is about to replace. */
#pragma once

#include "io/hdf/hdf.h"

/* Whether the file at `old_path` has a dataset, group, link or attribute that `file` lacks, or
 * cannot be read. Datasets with a checksum count only if `with_own` is set. */
bool has_additions(const char *old_path, hid_t file, bool with_own);
