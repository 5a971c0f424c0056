/* Numbered HDF5 files in a folder, and the XDMF file that shows them as one time series.
 *
 * Files that a killed launch wrote after its last checkpoint stay in place, until each is replaced
 * by one of the same time. If the run takes other times or ends sooner, they move to ahead/. */
#pragma once

#include "hdf/output.h"
#include "output/writer.h"

#include <stdio.h>

typedef struct {
    const char *folder, *xdmf; /* the second may be NULL, along with `describe` */
    const char *content;       /* as output_create takes it */
    size_t count;              /* the offset of its FileCount in Outputs */
    Status (*fill)(const Outputs *outputs, Output *output);
    void (*describe)(FILE *entries, Input *input, const char *source, const Outputs *outputs);
} FileSeries;

/* These serve as a Writer's functions of the same names. */
Status file_series_roll_back(const FileSeries *series, Outputs *outputs, int64_t count);
Status file_series_write(const FileSeries *series, Outputs *outputs, int64_t number);
Status file_series_finish(const FileSeries *series, Outputs *outputs);
