/* What an Input is, for the files that implement it. */
#pragma once

#include "io/hdf/hdf.h"
#include "platform/base/files.h"

struct Input {
    FilePath path;
    hid_t file;
    int assumed_count;
    struct {
        char name[16];
        double value;
    } assumed[16];
};
