#include "run/start/start.h"

#include "platform/base/ranks.h"
#include "run/migration/migration.h"
#include "run/start/branch.h"
#include "run/start/fields.h"
#include "run/start/force.h"
#include "run/start/formula_fit.h"
#include "run/start/formulas.h"
#include "run/start/spectrum.h"
#include "run/start/state.h"
#include "solver/chebyshev/start.h"
#include "solver/flow/start.h"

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

/* Between walls, a branch's parent may have had other walls, and a coarser grid's cut leaves them
 * too. */
static Status start_branch(const Start *start, const Input *input)
{
    unsigned given = 0;
    ProjectionLoss removed[MAX_FIELDS] = {{0}};
    TRY(start_from_checkpoint(start, input, &given));
    if (!start->flow->modes.grid.has_walls)
        return OK;
    TRY(complete_state(start, given, removed));
    return say_removed(start, given, removed, false);
}

static Status start_from_file(const Start *start, Status (*read)(const Start *, const Input *))
{
    Input *input = NULL;
    Status status = agree(start->flow->comm, migration_open(start->settings->initial.path, &input));
    if (status == OK)
        status = read(start, input);
    input_close(input);
    return status;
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
    case INITIAL_LAMINAR:
        return walls_start_laminar(start->flow);
    case INITIAL_REST:
    case INITIAL_FORMULA:
        TRY(start_from_formulas(start));
        formulas_say_fit(start_formulas(start->settings), start->log);
        return OK;
    case INITIAL_FILE:
        return start_from_file(start, start_from_fields);
    case INITIAL_CHECKPOINT:
        return start_from_file(start, start_branch);
    default:
        return FAIL(BAD_INPUT, "initial.kind: a flow cannot start from that");
    }
}

Status start_flow(const Start *start)
{
    TRY(start_fields(start));
    TRY(seed_magnetic_field(start));
    if (start->settings->initial.noise > 0)
        TRY(start->flow->basis->add_noise(start->flow, start->settings->initial.noise,
                                          start->settings->initial.seed));
    TRY(start_force(start));
    return start->flow->basis->start_forces ? start->flow->basis->start_forces(start->flow) : OK;
}
