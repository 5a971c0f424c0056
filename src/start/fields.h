/* `initial.kind: file`: fields at the grid's points, in an HDF5 file. */
#pragma once

#include "hdf/input.h"
#include "start/context.h"

Status fields_check(MPI_Comm comm, const Case *settings, const Input *input);
Status start_from_fields(const Start *start, const Input *input);
