#include "start/start.h"

#include "base/ranks.h"
#include "flow/start.h"
#include "migration/migration.h"
#include "start/branch.h"
#include "start/fields.h"
#include "start/force.h"
#include "start/formula_fit.h"
#include "start/formulas.h"
#include "start/spectrum.h"

Status start_check(MPI_Comm comm, const Case *settings)
{
    const InitialKind kind = settings->initial.kind;
    TRY(force_check_fits(comm, settings));
    if (kind == INITIAL_SPECTRUM)
        return spectrum_check(comm, settings);
    if (kind == INITIAL_FORMULA) {
        TRY(formulas_check(comm, start_formulas(settings)));
        return agree(comm, formulas_check_fit(start_formulas(settings)));
    }
    if (kind != INITIAL_FILE && kind != INITIAL_CHECKPOINT)
        return OK;
    Input *input = NULL;
    Status status = agree(comm, migration_open(settings->initial.path, &input));
    if (status == OK)
        status = (kind == INITIAL_FILE ? fields_check : branch_check)(comm, settings, input);
    input_close(input);
    return status;
}

static Status open_start(const Start *start, Input **input)
{
    return agree(start->flow->comm, migration_open(start->settings->initial.path, input));
}

Status start_from_points(const Start *start, FieldSetter setter)
{
    if (start->settings->initial.kind == INITIAL_FORMULA) {
        TRY(start_from_formulas(start, setter));
        formulas_say_fit(start_formulas(start->settings), start->log);
        return OK;
    }
    Input *input = NULL;
    Status status = open_start(start, &input);
    if (status == OK)
        status = start_from_fields(start, input, setter);
    input_close(input);
    return status;
}

Status start_branch(const Start *start, unsigned *fields)
{
    Input *input = NULL;
    Status status = open_start(start, &input);
    if (status == OK)
        status = start_from_checkpoint(start, input, fields);
    input_close(input);
    return status;
}

static Status set_periodic_fields(void *flow, FieldSource source, Removed removed[MAX_FIELDS])
{
    return flow_start_from(flow, source.reader, source.context, removed);
}

static Status start_fields(const Start *start)
{
    switch (start->settings->initial.kind) {
    case INITIAL_TAYLOR_GREEN:
        return flow_start_named(start->flow, TAYLOR_GREEN);
    case INITIAL_ABC:
        return flow_start_named(start->flow, ABC);
    case INITIAL_ORSZAG_TANG:
        return flow_start_named(start->flow, ORSZAG_TANG);
    case INITIAL_SPECTRUM:
        return start_from_spectrum(start);
    case INITIAL_FORMULA:
    case INITIAL_FILE:
        return start_from_points(start, (FieldSetter){set_periodic_fields, start->flow});
    case INITIAL_CHECKPOINT:
        return start_branch(start, &(unsigned){0});
    default:
        return FAIL(BAD_INPUT, "initial.kind: a flow cannot start from that");
    }
}

Status start_flow(const Start *start)
{
    TRY(start_fields(start));
    TRY(seed_magnetic_field(start));
    if (start->settings->initial.noise > 0)
        TRY(flow_add_noise(start->flow, start->settings->initial.noise,
                           start->settings->initial.seed));
    TRY(start_force(start));
    return forcing_start(start->flow);
}
