/* What an Input is, for the files that implement it. */
#pragma once

#include "base/files.h"
#include "hdf/hdf.h"

struct Input {
    FilePath path;
    hid_t file;
    int assumed_count;
    struct {
        char name[16];
        double value;
    } assumed[16];
};
