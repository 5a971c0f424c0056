/* A flow's fields on the planes through output.slices_at. */
#pragma once

#include "run/case/case.h"
#include "run/output/coordinates.h"
#include "run/output/selection.h"
#include "solver/flow/field_groups.h"

/* Collective. Writes a group's fields as x/NAME [ny][nz], y/NAME [nx][nz] and z/NAME [nx][ny],
 * each along the coordinates that are given for its plane. */
Status slices_write(const Case *settings, Flow *flow, const FieldGroup *group,
                    const Coordinates coordinates[3], Output *output);
