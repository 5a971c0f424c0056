/* What every kind of solver does with its Flow. */
#pragma once

#include "solver/solver.h"

void describe_choices(const Flow *flow, Log log, Report *report);
Status fail_as_not_finite(const Flow *flow);
Status visit_group(const Flow *flow, const FieldGroup *group, Visitor visitor, void *context);

ModesOnDevice modes_on_device(const Flow *flow, const Modes *modes, void *fields);
void list_state(const Flow *flow, CheckpointContents *contents);
