/* HDF5's dimension scales, by which xarray and netCDF name an array's axes. One rank, with the file
 * open for it alone, attaches them. */
#pragma once

#include "io/hdf/hdf.h"

/* A list of which scale goes with which axis of which dataset. NULL is the empty one. */
typedef struct Label Label;

/* A dataset that is its own scale is a coordinate. A `scale` of NULL adds nothing. */
Status labels_add(Label **labels, const char *dataset, int axis, const char *scale);
void labels_free(Label *labels);

/* Passes over a scale that the file lacks, or whose length is not the axis's. */
bool labels_attach(const Label *labels, hid_t file);
