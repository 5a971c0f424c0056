/* Numbered HDF5 files in a folder, and the XDMF file that shows them as one time series. */
#pragma once

#include "hdf/output.h"
#include "output/writer.h"

typedef struct {
    const char *folder, *xdmf;
    const char *content; /* as output_create takes it */
    void (*describe)(FILE *entries, const Input *input, const char *source, const Grid *grid);
} FileSeries;

/* Starts a file, with the present time. Whatever this returns, end with file_series_close. */
Status file_series_create(const FileSeries *series, const Outputs *outputs, int64_t number,
                          Output **output);
/* Publishes it and describes it, if `status` is OK and its values are finite. */
Status file_series_close(const FileSeries *series, const Outputs *outputs, int64_t number,
                         Output *output, Status status);

/* Removes all but the first `count` files. */
Status file_series_roll_back(const FileSeries *series, const Outputs *outputs, int64_t count);
/* Writes the XDMF file anew if a user has removed it. */
Status file_series_finish(const FileSeries *series, const Outputs *outputs, int64_t count);
