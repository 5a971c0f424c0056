#include "api/c/derivatives.h"

#include "api/c/slopes.h"
#include "platform/base/ranks.h"
#include "solver/derivatives/jvp.h"
#include "solver/flow/tangents.h"

#include <stdlib.h>
#include <string.h>

static Status check_has_derivative(const WhorlFlow *flow)
{
    if (flow->callbacks > 0)
        return FAIL(BAD_INPUT, "a derivative cannot be taken from within an advance");
    if (flow->simulation.particles && flow->simulation.particles->count > 0)
        return FAIL(BAD_INPUT, "a flow with particles has no derivative here");
    if (flow->settings.flow.lyapunov > 0)
        return FAIL(BAD_INPUT, "a flow with output.lyapunov takes no other derivative");
    if (!flow->own_case)
        return FAIL(BAD_INPUT, "a run of an ensemble takes no derivative; open it as a flow");
    return check_differentiable(&flow->settings.flow);
}

Status derivatives_jvp(WhorlFlow *flow, const Goal *goal, NamedArrays change, void *const *results)
{
    Flow *own = flow->simulation.flow;
    Arrays arrays;
    FieldSource source;
    TRY(check_has_derivative(flow));
    TRY(driven_check_until(flow, goal->until));
    TRY(fields_source(own, change, &arrays, &source));
    TRY(jvp_begin(own, &flow->twin, source));
    const Status status = driven_advance(flow, goal);
    TRY(jvp_end(own, flow->twin));
    TRY(status);
    return fields_copy_out(own, flow_tangent(own, flow->twin->state, 1), results);
}

static bool has_present_parameters(const WhorlFlow *flow, const Linearisation *equations, int i)
{
    return equations->parameters[i].value == flow->settings.flow.physics.parameters[i].value;
}

static Status renew_linearisation(WhorlFlow *flow)
{
    const Flow *own = flow->simulation.flow;
    const unsigned sealed = own->settings.grid.has_walls ? wall_memory(own)->sealed : 0;
    bool is_current = flow->linearisation && flow->linearisation->sealed == sealed;
    for (int i = 0; i < MAX_PARAMETERS && is_current; i++)
        is_current = has_present_parameters(flow, flow->linearisation, i);
    if (is_current)
        return OK;
    Linearisation *next = calloc(1, sizeof *next);
    const Status status = agree(flow->run.comm, next ? linearise_case(own, &flow->typed, next)
                                                     : FAIL(FAILED, "out of host memory"));
    if (status != OK || !next) {
        free(next);
        return FAIL(status, "the adjoint: %s", failure_message());
    }
    linearisation_drop(flow->linearisation);
    flow->linearisation = next;
    next->users = 1;
    next->sealed = sealed;
    return OK;
}

Status derivatives_vjp(WhorlFlow *flow, const Goal *goal, double memory, int64_t *number)
{
    Adjoint *adjoint = &flow->adjoint;
    adjoint->tapes.flow = flow->simulation.flow;
    TRY(check_has_derivative(flow));
    TRY(driven_check_until(flow, goal->until));
    TRY(agree(flow->run.comm, number && !isnan(memory)
                                  ? OK
                                  : FAIL(BAD_INPUT, "the memory is NaN, or the pullback NULL")));
    TRY(renew_linearisation(flow));
    TRY(adjoint_prepare(adjoint, flow->linearisation));
    TRY(tapes_record(&adjoint->tapes, flow->linearisation,
                     memory < 0 ? adjoint->default_memory : memory));
    const Status status = driven_advance(flow, goal);
    TRY(tapes_stop(&adjoint->tapes));
    adjoint->tapes.newest->is_dropped = status != OK;
    *number = adjoint->tapes.newest->number;
    return status;
}

Tape *derivatives_tape(const WhorlFlow *flow, int64_t number)
{
    return tape_numbered(&flow->adjoint.tapes, number);
}

/* A tape has its own equations, but not the case's force. */
static Status check_tape(const WhorlFlow *flow, const Tape *tape)
{
    if (!tape)
        return FAIL(BAD_INPUT, "the flow has no such pullback");
    for (int i = 0; i < MAX_PARAMETERS; i++)
        if (*tape->equations->faults[i] && !has_present_parameters(flow, tape->equations, i))
            return FAIL(BAD_INPUT, "first set %s back to %.17g, as it was in this pullback's steps",
                        tape->equations->parameters[i].name, tape->equations->parameters[i].value);
    return OK;
}

Status derivatives_pull_back(WhorlFlow *flow, int64_t number, NamedArrays gradient,
                             void *const *fields, void *const *force, double *parameters)
{
    Flow *own = flow->simulation.flow;
    Adjoint *adjoint = &flow->adjoint;
    Tape *tape = derivatives_tape(flow, number);
    Arrays arrays;
    FieldSource source;
    TRY(check_has_derivative(flow));
    TRY(agree(own->comm, check_tape(flow, tape)));
    if (!is_alike(own->comm, file_path("%lld %d", (long long)number, !parameters).text))
        return FAIL(BAD_INPUT, "the ranks call different pullbacks, or want different gradients");
    TRY(fields_source(own, gradient, &arrays, &source));
    TRY(adjoint_pull_back(adjoint, tape, source, parameters != NULL));
    /* The caller's products are sums over the points, and the adjoint's are means. */
    const int *n = own->settings.grid.n;
    for (int i = 0; parameters && i < MAX_PARAMETERS && *tape->equations->parameters[i].name; i++)
        parameters[i] =
            *tape->equations->faults[i] ? NAN : adjoint->parameters[i] * n[X] * n[Y] * n[Z];
    TRY(fields_copy_out(own, adjoint->back.gradient, fields));
    return fields_copy_out(own, adjoint->back.force, force);
}
