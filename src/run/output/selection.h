/* What a case's snapshots, slices and statistics hold. */
#pragma once

#include "io/formats/lattice.h"
#include "run/case/case.h"

/* The flow's grid, or that of output.fields_grid. */
Grid snapshot_grid(const Case *settings);
bool snapshots_are_coarser(const Case *settings);
/* All of that grid, or output.fields_region. */
Lattice snapshot_lattice(const Case *settings);
Names snapshot_datasets(const Case *settings);

Names slice_datasets(const Case *settings);
/* Slices lie across each axis from this one to z. A two-dimensional flow has only its own plane. */
int first_sliced_axis(const Grid *grid);
/* Which plane across an axis is nearest to output.slices_at. */
int slice_plane(const Case *settings, int axis);
Array slice_array(const Grid *grid, int axis, Precision precision);
/* The points of a field's slices together. */
int64_t slice_points(const Grid *grid);

/* A row of statistics.h5, with no values yet. */
void list_statistics(const Case *settings, Sample *sample);

/* The bytes of the fields in one file. */
double snapshot_file_bytes(const Case *settings);
double slices_file_bytes(const Case *settings);
double averages_file_bytes(const Case *settings);
