#include "solver/derivatives/adjoint.h"

#include "platform/base/ranks.h"
#include "platform/machine/memory.h"
#include "solver/chebyshev/fields.h"
#include "solver/derivatives/jvp.h"
#include "solver/flow/tangents.h"
#include "solver/statistics/works.h"

#include <string.h>

enum { MAX_SUBSTEPS = 100000 };

#define NOT_FINITE                                                                                 \
    "the gradient is not finite. In chaos it grows without bound, and a root or a power may have " \
    "no slope at zero"

/* A third of what is free, so that the caller's own arrays find room too. */
static Status allocate(Adjoint *adjoint)
{
    const Flow *flow = adjoint->tapes.flow;
    Pool *pool = &adjoint->pool;
    *pool = (Pool){.device = flow->device};
    Backward *back = &adjoint->back;
    const int copies = weight_copies(&flow->settings.grid);
    *back = (Backward){&adjoint->replay, adjoint->pipeline, .parameters = adjoint->parameters};
    back->state = pool_take(pool, (3 + copies) * flow_state_bytes(flow));
    adjoint->saved = flow->settings.step > 0 ? NULL : pool_take(pool, 2 * flow_state_bytes(flow));
    back->means = pool_take(pool, MEAN_GRADIENT_BYTES);
    for (int i = 0; i < flow->scheme.stage_count; i++)
        adjoint->stages[i] = pool_take(pool, taped_bytes(flow));
    TRY(agree(flow->comm, pool->status));
    back->weights = flow_tangent(flow, back->state, 1);
    back->gradient = flow_tangent(flow, back->weights, copies);
    back->force = flow_tangent(flow, back->gradient, 1);
    AvailableMemory available;
    TRY(memory_measure(flow->comm, flow->device, &available));
    const Memory *memory = flow->device->kind == GPU ? &available.gpu : &available.host;
    adjoint->default_memory = (double)memory->free_bytes / memory->ranks / 3;
    return OK;
}

Status adjoint_prepare(Adjoint *adjoint, const Linearisation *equations)
{
    const Flow *flow = adjoint->tapes.flow;
    const FlowSettings *settings = &flow->settings;
    if (adjoint->pipeline)
        return OK;
    const PipelineSettings shape = {settings->grid, settings->precision, settings->exchange,
                                    settings->path, .stage = equations->adjoint};
    TRY(pipeline_create(flow->comm, flow->device, &shape, &adjoint->pipeline));
    const Status status = allocate(adjoint);
    if (status != OK)
        adjoint_close(adjoint);
    return status;
}

void adjoint_close(Adjoint *adjoint)
{
    tapes_close(&adjoint->tapes);
    pool_release(&adjoint->pool);
    pipeline_destroy(adjoint->pipeline);
    adjoint->pipeline = NULL;
}

static const Transposes *transposes_of(const Flow *flow)
{
    return flow->settings.grid.has_walls ? &wall_transposes : &box_transposes;
}

/* The adjoint as a flow, whose fields are the weights, and whose means are those over the points.
 */
static void open_weighing(Adjoint *adjoint, const Linearisation *equations)
{
    Flow *weighing = &adjoint->weighing;
    *weighing = adjoint->replay;
    weighing->pipeline = adjoint->pipeline;
    weighing->state = adjoint->back.state;
    weighing->settings.grid.has_walls = false;
    for (int row = 0; row < weighing->fields.count; row++)
        weighing->fields.at[row].first += weighing->system.field_count;
    weighing->system = equations->adjoint;
    weighing->works = equations->sensitivities.works;
    if (!adjoint->back.sensitivities)
        weighing->works.count = weighing->works.system.target_count = 0;
}

static void add_drive_change(Adjoint *adjoint, const Linearisation *equations, double gradient)
{
    for (int i = 0; i < MAX_PARAMETERS; i++)
        adjoint->parameters[i] += equations->drive_slopes[i] * gradient;
}

static Status add_term_changes(Adjoint *adjoint, const Linearisation *equations)
{
    Flow *weighing = &adjoint->weighing;
    double values[MAX_WORKS];
    TRY(measure_works(weighing, values));
    for (int i = 0; i < weighing->works.count; i++)
        adjoint->parameters[equations->sensitivities.work_parameters[i]] += values[i];
    double share = 0;
    if (power_is_on(weighing))
        TRY(add_power_change(weighing, adjoint->back.weights, adjoint->back.gradient, &share));
    add_drive_change(adjoint, equations, share);
    return OK;
}

static Status reverse_stage(Adjoint *adjoint, const Linearisation *equations, int number)
{
    const Transposes *transposes = transposes_of(&adjoint->replay);
    adjoint->back.earlier = adjoint->stages[number];
    TRY(transposes->update(&adjoint->back, number));
    flow_place_stage(&adjoint->weighing, number, (double[3]){0});
    TRY(add_term_changes(adjoint, equations));
    return transposes->terms(&adjoint->back);
}

/* Of the step in the replay's `now`, from its state. */
static Status reverse_stages(Adjoint *adjoint, const Linearisation *equations)
{
    Flow *replay = &adjoint->replay;
    const int last = replay->scheme.stage_count - 1;
    for (int i = 0; i < last; i++) {
        TRY(flow_copy(replay, adjoint->stages[i], replay->state));
        TRY(flow_repeat_stage(replay, i));
    }
    if (!adjoint->has_end) {
        TRY(flow_copy(replay, adjoint->back.state, replay->state));
        replay->state = adjoint->back.state;
        const Status status = flow_repeat_stage(replay, last);
        replay->state = adjoint->stages[last];
        TRY(status);
    }
    adjoint->weighing.now = replay->now;
    for (int i = last; i >= 0; i--)
        TRY(reverse_stage(adjoint, equations, i));
    adjoint->has_end = true;
    return make_hermitian(replay, adjoint->back.gradient, replay->system.field_count);
}

static Status reverse_whole_step(Adjoint *adjoint, Tape *tape, int64_t step)
{
    TRY(tape_seek(&adjoint->tapes, tape, step, &adjoint->replay));
    return reverse_stages(adjoint, tape->equations);
}

/* Takes from the gradient what no change can feel. That part need not be smooth in time. */
static Status project_gradient(Adjoint *adjoint)
{
    adjoint->back.earlier = adjoint->back.state;
    return transposes_of(&adjoint->replay)->project(&adjoint->back);
}

/* The substep that ends `left` into a step. Its first state is one shorter step from the step's. */
static Status reverse_substep(Adjoint *adjoint, Tape *tape, int64_t step, double left,
                              double length)
{
    Flow *replay = &adjoint->replay;
    TRY(tape_seek(&adjoint->tapes, tape, step, replay));
    adjoint->has_end &= length == replay->now.last_step;
    replay->now.last_step = left - length;
    for (int i = 0; i < replay->scheme.stage_count && length < left; i++)
        TRY(flow_repeat_stage(replay, i));
    replay->now.time += left - length;
    replay->now.last_step = length;
    TRY(reverse_stages(adjoint, tape->equations));
    return project_gradient(adjoint);
}

static Status try_substep(Adjoint *adjoint, Tape *tape, int64_t step, double *left)
{
    Flow *replay = &adjoint->replay;
    const Backward *back = &adjoint->back;
    const size_t bytes = 2 * flow_state_bytes(replay);
    const double length = substep_length(&adjoint->substeps, *left);
    double parameters[MAX_PARAMETERS];
    bool stands = false;
    memcpy(parameters, adjoint->parameters, sizeof parameters);
    TRY(device_copy(replay->device, adjoint->saved, back->gradient, bytes));
    TRY(reverse_substep(adjoint, tape, step, *left, length));
    TRY(substeps_judge(&adjoint->substeps, replay, back->gradient, length, &stands));
    *left -= stands ? length : 0;
    if (stands)
        return OK;
    adjoint->has_end = false;
    memcpy(adjoint->parameters, parameters, sizeof parameters);
    TRY(flow_zero(replay, back->weights));
    return device_copy(replay->device, back->gradient, adjoint->saved, bytes);
}

static Status reverse_in_substeps(Adjoint *adjoint, Tape *tape, int64_t step)
{
    const FlowTime *start = &tape->steps[step].start;
    double left = start->last_step;
    for (int tries = 0; left > 0; tries++) {
        if (left - adjoint->substeps.longest == left)
            return FAIL(FAILED, NOT_FINITE);
        if (tries == MAX_SUBSTEPS)
            return FAIL(FAILED,
                        "the adjoint is so stiff that the step from t = %g would take over %d "
                        "substeps. Fix a time.step that follows its fastest term",
                        start->time, MAX_SUBSTEPS);
        TRY(try_substep(adjoint, tape, step, &left));
    }
    return OK;
}

/* The walls' pressure gradient is a uniform force on v. */
static Status add_pressure_change(Adjoint *adjoint, const Linearisation *equations)
{
    Flow *replay = &adjoint->replay;
    TRY(walls_mean_profile(replay, flow_field(replay, adjoint->back.force, Y), &(MeanProfile){0}));
    add_drive_change(adjoint, equations, wall_memory(replay)->series[0]);
    return OK;
}

static Status reverse_steps(Adjoint *adjoint, Tape *tape)
{
    Flow *flow = adjoint->tapes.flow;
    TRY(pipeline_set_stage(adjoint->pipeline, &tape->equations->adjoint));
    TRY(pipeline_set_stage(flow->pipeline, &tape->equations->stage));
    tape_open_replay(&adjoint->tapes, tape, adjoint->stages[flow->scheme.stage_count - 1],
                     &adjoint->replay);
    open_weighing(adjoint, tape->equations);
    TRY(flow_zero(flow, adjoint->back.weights));
    TRY(flow_zero(flow, adjoint->back.force));
    memset(adjoint->parameters, 0, sizeof adjoint->parameters);
    adjoint->has_end = false;
    if (adjoint->saved) {
        TRY(project_gradient(adjoint));
        TRY(substeps_begin(&adjoint->substeps, &adjoint->replay, adjoint->back.gradient));
    }
    for (int64_t step = tape->count - 1; step >= 0; step--)
        TRY((adjoint->saved ? reverse_in_substeps : reverse_whole_step)(adjoint, tape, step));
    if (flow->settings.grid.has_walls)
        TRY(add_pressure_change(adjoint, tape->equations));
    return project_gradient(adjoint);
}

Status adjoint_pull_back(Adjoint *adjoint, Tape *tape, FieldSource gradient, bool has_parameters)
{
    Flow *flow = adjoint->tapes.flow;
    adjoint->back.sensitivities = has_parameters ? &tape->equations->sensitivities : NULL;
    TRY(read_modes(flow, gradient, adjoint->back.gradient));
    const Status status = reverse_steps(adjoint, tape);
    pipeline_set_shift(flow->pipeline, (double[]){0, 0, 0});
    TRY(pipeline_set_stage(flow->pipeline, &flow->system));
    TRY(status);
    double square = 0;
    TRY(flow->basis->mean_square(flow, adjoint->back.gradient, flow->system.field_count, &square));
    return isfinite(square) ? OK : FAIL(FAILED, NOT_FINITE);
}
