/* The time step. */
#include "platform/base/random.h"
#include "solver/flow/control.h"
#include "solver/flow/diagnostics.h"
#include "solver/flow/forces.h"
#include "solver/flow/lookahead.h"
#include "solver/flow/tangents.h"

#include <stdio.h>

/* The scheme's half cells cancel the aliases within a step, and the random part leaves what
 * remains of them without a mean. */
static void find_shift(const Flow *flow, int stage, double cells[3])
{
    const FlowSettings *settings = &flow->settings;
    const uint64_t key =
        random_key(random_key(settings->forcing.seed, SHIFT_STREAM), flow->now.steps);
    for (int axis = X; axis <= Z; axis++)
        cells[axis] =
            settings->grid.dealias == PHASE_SHIFT && flow->modes.cut[axis] > 0
                ? fmod(random_uniform(random_key(key, axis)) + flow->scheme.shifts[stage], 1)
                : 0;
}

void flow_place_stage(const Flow *flow, int stage, double shift[3])
{
    find_shift(flow, stage, shift);
    pipeline_set_shift(flow->pipeline, shift);
    pipeline_set_time(flow->pipeline, flow->now.time + flow->scheme.c[stage] * flow->now.last_step);
}

/* One try at a step. */
typedef struct {
    double until;
    BudgetCheck check;
    StepError error;
    double particles; /* their error */
} Attempt;

/* A fixed step is queued whole, unless its estimate needs the CFL number to judge aliases. */
static bool reads_gauge_late(const Flow *flow)
{
    return flow->settings.step > 0 && flow->settings.grid.dealias != PHASE_SHIFT;
}

/* The first stage's products give the CFL rate, before any update needs the step's length. */
static Status take_stage(Flow *flow, int number, Attempt *attempt)
{
    StageEvent event = {.stage = number};
    flow_place_stage(flow, number, event.shift);
    if (number > 0)
        TRY(diagnostics_stage(flow, number, &attempt->check));
    TRY(flow_announce(flow, BEFORE_PRODUCTS, &event));
    TRY(pipeline_queue_products(flow->pipeline, flow->state, number == 0));
    if (number == 0) {
        double cfl_rate = 0;
        TRY(find_force_frequency(flow)); /* first, so that one wait serves both */
        if (!reads_gauge_late(flow))
            TRY(pipeline_cfl_rate(flow->pipeline, &cfl_rate));
        TRY(control_choose(flow, cfl_rate, attempt->until));
        TRY(diagnostics_stage(flow, number, &attempt->check));
    }
    TRY(flow_announce(flow, AFTER_PRODUCTS, &event));
    return flow->basis->update(flow, number);
}

static Status take_stages(Flow *flow, Attempt *attempt)
{
    StageEvent event = {0};
    flow->force.last = (ForceWork){0};
    device_align(flow->device);
    TRY(estimate_begin(flow));
    for (int i = 0; i < flow->scheme.stage_count; i++) {
        TRY(take_stage(flow, i, attempt));
        TRY(estimate_stage(flow, i, &attempt->error));
    }
    if (reads_gauge_late(flow)) {
        TRY(pipeline_cfl_rate(flow->pipeline, &flow->now.last_cfl));
        flow->now.last_cfl *= flow->now.last_step;
    }
    pipeline_set_shift(flow->pipeline, (double[]){0, 0, 0});
    TRY(flow_announce(flow, AFTER_STAGES, &event));
    attempt->particles =
        event.error <= attempt->error.path_noise ? 0 : event.error - attempt->error.path_noise;
    return OK;
}

/* The stages change nothing else that outlasts them: the forces' state and the row's means move on
 * only once the step stands. After a failure, too, the flow is as it was. */
static Status take_stages_until_they_stand(Flow *flow, Attempt *attempt)
{
    const Attempt blank = *attempt;
    const FlowTime now = flow->now;
    StepControl control = flow->control;
    TRY(device_copy(flow->device, flow->saved, flow->state, flow_state_bytes(flow)));
    for (;;) {
        bool is_too_long = false;
        TRY(take_stages(flow, attempt));
        const Status verdict =
            control_review(flow, &attempt->error, attempt->particles, &control, &is_too_long);
        if (!is_too_long)
            return verdict;
        *attempt = blank;
        flow->now = now;
        flow->control = control;
        TRY(device_copy(flow->device, flow->state, flow->saved, flow_state_bytes(flow)));
        TRY(flow_announce(flow, TAKE_BACK, &(StageEvent){0}));
        TRY(verdict);
    }
}

static Status end_stages(Flow *flow)
{
    if (flow->basis->end_forces)
        TRY(flow->basis->end_forces(flow));
    return make_hermitian(flow, flow->state, flow->system.field_count * (1 + flow->tangents));
}

Status flow_repeat_stage(Flow *flow, int stage)
{
    flow_place_stage(flow, stage, (double[3]){0});
    TRY(pipeline_products(flow->pipeline, flow->state, NULL));
    return flow->basis->update(flow, stage);
}

Status flow_repeat_step(Flow *flow)
{
    for (int stage = 0; stage < flow->scheme.stage_count; stage++)
        TRY(flow_repeat_stage(flow, stage));
    return end_stages(flow);
}

Status flow_step(Flow *flow, double until)
{
    StageEvent event = {.until = until};
    TRY(flow_announce(flow, BEFORE_STEP, &event));
    Attempt attempt = {.until = until = forces_landing(flow, event.until)};
    TRY(diagnostics_begin_step(flow, &attempt.check));
    TRY(takes_steps_back(&flow->settings) ? take_stages_until_they_stand(flow, &attempt)
                                          : take_stages(flow, &attempt));
    TRY(end_stages(flow));

    FlowTime *now = &flow->now;
    now->time = now->last_step == until - now->time ? until : now->time + now->last_step;
    now->steps++;
    const Status verdict = control_judge(flow, &attempt.error, attempt.particles);
    if (verdict != OK)
        snprintf(flow->diagnostics.fault, sizeof flow->diagnostics.fault, "%s", failure_message());
    TRY(verdict);
    TRY(tangents_renew(flow));
    TRY(diagnostics_end_step(flow, fmax(attempt.error.settled, attempt.particles), &attempt.check));
    return flow_announce(flow, AFTER_STEP, &event);
}

Status flow_fix_step(Flow *flow)
{
    double cfl_rate = 0;
    TRY(pipeline_products(flow->pipeline, flow->state, &cfl_rate));
    flow->settings.step = flow->settings.cfl / cfl_rate;
    return OK;
}
