/* What a user has added to a file that Whorl writes anew. */
#pragma once

#include "hdf/hdf.h"

/* Copies the datasets, groups, links and attributes that the file at `old_path` has, and `file`
 * lacks. Copied datasets keep their dimension scales, where those still fit. */
bool copy_additions(const char *old_path, hid_t file);
