/* What an Input is, for the files that implement it. */
#pragma once

#include "base/files.h"
#include "hdf/hdf.h"

struct Input {
    FilePath path;
    hid_t file;
};
