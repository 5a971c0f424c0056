/* The starts that are random fields: `initial.kind: spectrum`, and `initial.magnetic`. */
#pragma once

#include "run/start/context.h"

Status spectrum_check(MPI_Comm comm, const Case *settings);
Status start_from_spectrum(const Start *start);
/* Gives a start without a magnetic field the one of `initial.magnetic`. */
Status seed_magnetic_field(const Start *start);
