#include "solver/chebyshev/conditions.h"

#include "platform/base/ranks.h"
#include "solver/chebyshev/condition_kernels.h"
#include "solver/chebyshev/sealing.h"
#include "solver/chebyshev/traces.h"
#include "solver/flow/control.h"
#include "solver/flow/driver.h"

#include <stdio.h>
#include <string.h>

static WallState *state_of(const Flow *flow, int component, int wall)
{
    return &wall_memory(flow)->on_walls[component][wall];
}

static bool follows_time(const WallState *state)
{
    return !state->is_held && state->formula && expression_varies(state->formula, TIME_VARIABLE);
}

bool is_driven_on(const Flow *flow, int component, int wall)
{
    return state_of(flow, component, wall)->is_held ||
           !is_homogeneous(&flow->settings.physics.on_walls[component][wall]);
}

bool walls_blow(const Flow *flow)
{
    return is_driven_on(flow, X, LOWER) || is_driven_on(flow, X, UPPER);
}

bool is_uniform_on_walls(const Flow *flow, int component)
{
    bool is = true;
    for (int wall = LOWER; wall <= UPPER; wall++) {
        const WallState *state = state_of(flow, component, wall);
        is &= !state->is_held && (!state->formula || (!expression_varies(state->formula, Y) &&
                                                      !expression_varies(state->formula, Z)));
    }
    return is;
}

/* The case's own condition. */
static WallPoints points_of(Flow *flow, int component, int wall, double time)
{
    Expression *formula = state_of(flow, component, wall)->formula;
    const double number = flow->settings.physics.on_walls[component][wall].number;
    return formula
               ? evaluate_on_wall(formula, &flow->modes.grid, time, wall_memory(flow)->wall_values)
               : (WallPoints){{1, 1}, .mean = number, .size = fabs(number)};
}

static Status take_points(Flow *flow, int component, int wall, const WallPoints *points)
{
    WallState *state = state_of(flow, component, wall);
    state->mean = points->mean;
    state->size = fmax(state->size, points->size);
    state->is_patterned = points->sides[0] * points->sides[1] > 1;
    return state->is_patterned
               ? points_to_trace(flow, points,
                                 trace_of(flow, wall_memory(flow)->patterns, component), wall)
               : OK;
}

static Status evaluate(Flow *flow, int component, int wall, double time)
{
    const WallPoints points = points_of(flow, component, wall, time);
    if (isfinite(points.size))
        return take_points(flow, component, wall, &points);
    return FAIL(FAILED, "%s, is not finite at t = %g",
                wall_name(&flow->settings.physics, component, wall).text, time);
}

static Status check_inflow(const Flow *flow, const double means[WALL_COUNT], double size,
                           double time)
{
    size += state_of(flow, X, LOWER)->size + state_of(flow, X, UPPER)->size;
    return check_net_inflow(means, size + flow->control.sizes[VELOCITY_FIELD],
                            flow->settings.precision, time);
}

static double diffusivity_of(const Flow *flow, int component)
{
    const Field *field = field_with(&flow->fields, component);
    return flow->system.equations[field - flow->fields.at].damping.diffusivity;
}

static Index trace_extent(const Flow *flow)
{
    return (Index){1, flow->modes.rows.count, flow->modes.count[Z]};
}

static Status find_renewal(Flow *flow, int component, double time, WallRenewal *work)
{
    const WallMemory *memory = wall_memory(flow);
    *work = (WallRenewal){flow->modes, .pattern = trace_of(flow, memory->patterns, component),
                          .met = trace_of(flow, memory->met, component),
                          .wanted = trace_of(flow, memory->wanted, component)};
    for (int wall = LOWER; wall <= UPPER; wall++) {
        const WallState *state = state_of(flow, component, wall);
        if (follows_time(state))
            TRY(evaluate(flow, component, wall, time));
        work->numbers[wall] = state->mean;
        work->is_patterned[wall] = state->is_patterned;
    }
    return OK;
}

static Status move_to(Flow *flow, int component, double time, double overshoot)
{
    WallRenewal work;
    TRY(find_renewal(flow, component, time, &work));
    work.overshoot = overshoot;
    if (component == X && check_inflow(flow, work.numbers, 0, time) != OK)
        return FAIL(BAD_INPUT, "walls.values.u: %s", failure_message());
    return renew_trace(flow->device, flow->settings.precision, trace_extent(flow), &work);
}

Status conditions_now(Flow *flow)
{
    for (int component = 0; component < flow->system.field_count; component++)
        TRY(move_to(flow, component, flow->now.time, 0));
    wall_memory(flow)->has_traces = true;
    return OK;
}

/* What the state has on the walls becomes `met`. */
static Status read_state(Flow *flow, int component)
{
    const WallCondition *conditions = flow->settings.physics.on_walls[component];
    return take_trace(flow->device, flow->settings.precision, trace_extent(flow),
                      &(WallTracing){flow->modes,
                                     flow_field(flow, flow->state, component),
                                     {conditions[LOWER].is_gradient, conditions[UPPER].is_gradient},
                                     trace_of(flow, wall_memory(flow)->met, component)});
}

/* From `met` to the present conditions, by field. A gradient's counts times the thickness of the
 * layer that it makes. */
static Status add_jump(Flow *flow, int component, double jumps[MAX_FIELDS])
{
    const Modes *modes = &flow->modes;
    const Field *field = field_with(&flow->fields, component);
    const double diffusivity = diffusivity_of(flow, component);
    const double layer = sqrt(diffusivity * flow->now.last_step) + finest_cell(modes);
    double *jump = &jumps[field->first];
    double squares[WALL_COUNT];
    WallRenewal work;
    TRY(find_renewal(flow, component, flow->now.time, &work));
    TRY(sum_trace_jumps(flow->device, flow->settings.precision,
                        (Index){modes->rows.count, 1, modes->count[Z]}, &work, flow->planes));
    TRY(reduce_planes(flow->comm, flow->planes, modes->rows.count, WALL_COUNT, 0, squares));
    for (int wall = LOWER; wall <= UPPER; wall++) {
        const bool is_gradient = flow->settings.physics.on_walls[component][wall].is_gradient;
        *jump = hypot(*jump, sqrt(squares[wall]) * (is_gradient ? layer : 1));
    }
    return OK;
}

/* A field remembers a wall's values for as long as its slowest mode takes to diffuse. A uniform u
 * makes no layer. */
static void note_swing(Flow *flow, int component, int wall)
{
    enum { SAMPLES = 16 };
    const WallState *state = state_of(flow, component, wall);
    if (component == X || !follows_time(state) || state->is_patterned ||
        flow->settings.physics.on_walls[component][wall].is_gradient)
        return;
    const Field *field = field_with(&flow->fields, component);
    const double diffusivity = diffusivity_of(flow, component);
    const double end = flow->now.time + flow->now.last_step;
    const double span = fmin(pow(flow->modes.grid.length[X] / PI, 2) / diffusivity, end);
    double *swing = &flow->control.wall_swings[field->first];
    const double last = expression_at(state->formula, (double[]){0, 0, 0, end});
    for (int i = 1; i <= SAMPLES; i++) {
        const double time = end - span * pow((double)i / SAMPLES, PI / 2);
        *swing =
            fmax(*swing, fabs(expression_at(state->formula, (double[]){0, 0, 0, time}) - last));
    }
}

/* A step takes the old data from the state itself. So it needs no memory of them, whether it
 * follows a restart, a step that was taken back, or a caller's change. */
static Status begin_step(Flow *flow, int component, bool may_jump)
{
    TRY(read_state(flow, component));
    for (int wall = LOWER; wall <= UPPER; wall++)
        note_swing(flow, component, wall);
    return may_jump && is_held_tighter(&flow->settings)
               ? add_jump(flow, component, flow->control.wall_jumps)
               : OK;
}

/* Any other component has long met the same conditions, and its traces stay as they are. */
static Status begin_unsteady_components(Flow *flow)
{
    StepControl *control = &flow->control;
    const int64_t unsettled = control->unsettled_walls;
    flow->unsteady_on_walls = (unsigned)unsettled;
    control->unsettled_walls = 0;
    memset(control->wall_jumps, 0, sizeof control->wall_jumps);
    memset(control->wall_swings, 0, sizeof control->wall_swings);
    for (int component = 0; component < flow->system.field_count; component++) {
        for (int wall = LOWER; wall <= UPPER; wall++) {
            const WallState *state = state_of(flow, component, wall);
            flow->unsteady_on_walls |= (unsigned)(state->is_held || follows_time(state))
                                       << component;
            control->unsettled_walls |= (int64_t)state->is_held << component;
        }
        if (flow->unsteady_on_walls >> component & 1)
            TRY(begin_step(flow, component,
                           (unsettled | control->unsettled_walls) >> component & 1));
    }
    return OK;
}

static Status follow_stage(Flow *flow, int component, int stage, double overshoot)
{
    const double time = flow->now.time + flow->scheme.c[stage + 1] * flow->now.last_step;
    const Status status = move_to(flow, component, time, overshoot);
    if (status != OK && stage > 0)
        snprintf(flow->diagnostics.fault, sizeof flow->diagnostics.fault, "%s", failure_message());
    return status == OK ? OK : FAILED;
}

Status conditions_for_stage(Flow *flow, int stage, double overshoot)
{
    if (!wall_memory(flow)->has_traces)
        TRY(conditions_now(flow));
    TRY(stage == 0 ? begin_unsteady_components(flow) : OK);
    for (int component = 0; component < flow->system.field_count; component++)
        if (flow->unsteady_on_walls >> component & 1)
            TRY(follow_stage(flow, component, stage, overshoot));
    return OK;
}

/* Back to the case's own condition, or on to its new numbers. */
static Status release(Flow *flow, int component, int wall)
{
    WallState *state = state_of(flow, component, wall);
    const WallState was = *state;
    state->is_held = false;
    if (!follows_time(state))
        TRY(evaluate(flow, component, wall, 0));
    if (was.is_held || (was.is_known && (state->formula || was.mean != state->mean)))
        flow->control.unsettled_walls |= (int64_t)1 << component;
    state->is_known = true;
    return OK;
}

static WallZeros zeros_on(const Flow *flow, int wall)
{
    const Physics *physics = &flow->settings.physics;
    WallZeros own = {wall * flow->modes.grid.length[X], {0, 0}};
    for (int i = 0; i < flow->system.field_count; i++) {
        const int row = (int)(field_with(&flow->fields, i) - flow->fields.at);
        if (flow->system.equations[row].damping.diffusivity > 0 && !is_driven_on(flow, i, wall))
            own.zeros[physics->on_walls[i][wall].is_gradient] |= 1U << i;
    }
    return own;
}

unsigned sealed_components(const Flow *flow, const System *system)
{
    const Physics *physics = &flow->settings.physics;
    unsigned sealed = 0;
    for (int i = 0; i < flow->system.field_count; i++) {
        bool is_sealed = i != Y || !physics->walls.holds_bulk_velocity;
        for (int wall = LOWER; wall <= UPPER && is_sealed; wall++)
            is_sealed = physics->on_walls[i][wall].is_gradient &&
                        flux_vanishes(system, i, zeros_on(flow, wall));
        sealed |= (unsigned)is_sealed << i;
    }
    return sealed;
}

Status conditions_renew(Flow *flow)
{
    const Physics *physics = &flow->settings.physics;
    conditions_close(flow);
    if (state_of(flow, Y, LOWER)->is_known &&
        wall_memory(flow)->bulk_velocity != physics->walls.bulk_velocity)
        flow->control.unsettled_walls |= 1 << Y;
    wall_memory(flow)->bulk_velocity = physics->walls.bulk_velocity;
    for (int component = 0; component < flow->system.field_count; component++)
        for (int wall = LOWER; wall <= UPPER; wall++) {
            WallState *state = state_of(flow, component, wall);
            if (*physics->on_walls[component][wall].formula)
                TRY(wall_expression(physics, component, wall, &state->formula));
            if (!state->is_held)
                TRY(release(flow, component, wall));
        }
    wall_memory(flow)->sealed = sealed_components(flow, &flow->system);
    return OK;
}

void conditions_close(Flow *flow)
{
    for (int component = 0; component < MAX_FIELDS; component++)
        for (int wall = LOWER; wall <= UPPER; wall++) {
            expression_destroy(state_of(flow, component, wall)->formula);
            state_of(flow, component, wall)->formula = NULL;
        }
}

void conditions_add_drivers(const Flow *flow, Drivers *drivers)
{
    for (int component = 0; component < flow->system.field_count; component++)
        for (int wall = LOWER; wall <= UPPER; wall++)
            if (follows_time(state_of(flow, component, wall)))
                drivers->at[drivers->count++] = state_of(flow, component, wall)->formula;
}

static WallPoints held_points(const Flow *flow, double *values)
{
    WallPoints points = whole_wall(&flow->modes.grid, values);
    summarize_wall(&points);
    return points;
}

static Status check_held(Flow *flow, HeldWalls arrays, int component)
{
    const char *name = field_name(&flow->settings.physics, component);
    double means[WALL_COUNT];
    double size = 0;
    if (!arrays[component][LOWER] && !arrays[component][UPPER])
        return OK;
    if (diffusivity_of(flow, component) == 0)
        return FAIL(BAD_INPUT, "%s has no diffusion, and so takes no condition", name);
    for (int wall = LOWER; wall <= UPPER; wall++) {
        const WallPoints points = arrays[component][wall]
                                      ? held_points(flow, arrays[component][wall])
                                      : points_of(flow, component, wall, flow->now.time);
        means[wall] = points.mean;
        size += points.size;
    }
    if (!isfinite(size))
        return FAIL(BAD_INPUT, "%s has values on a wall that are not finite", name);
    return component == X ? check_inflow(flow, means, size, flow->now.time) : OK;
}

/* No estimate has seen the layer that new arrays make. */
static Status note_layers(Flow *flow, unsigned changed)
{
    double jumps[MAX_FIELDS] = {0};
    double share = 0;
    for (int component = 0; component < flow->system.field_count; component++)
        if (changed >> component & 1) {
            TRY(read_state(flow, component));
            TRY(add_jump(flow, component, jumps));
        }
    for (int field = 0; field < MAX_FIELDS; field++)
        if (jumps[field] > 0)
            share = fmax(share, jumps[field] / fmax(jumps[field], flow->control.sizes[field]));
    control_note_layer(flow, share);
    return OK;
}

Status conditions_hold(Flow *flow, HeldWalls arrays)
{
    for (int component = 0; component < flow->system.field_count; component++)
        TRY(check_held(flow, arrays, component));
    unsigned changed = 0;
    for (int component = 0; component < flow->system.field_count; component++)
        for (int wall = LOWER; wall <= UPPER; wall++) {
            WallState *state = state_of(flow, component, wall);
            changed |= (unsigned)(arrays[component][wall] || state->is_held) << component;
            if (arrays[component][wall]) {
                const WallPoints points = held_points(flow, arrays[component][wall]);
                state->is_held = true;
                TRY(take_points(flow, component, wall, &points));
            } else if (state->is_held) {
                TRY(release(flow, component, wall));
            }
        }
    wall_memory(flow)->sealed = sealed_components(flow, &flow->system);
    return flow->settings.step == 0 && flow->now.steps > 0 ? note_layers(flow, changed) : OK;
}

/* By a difference of second order, well within a step. It looks back where it can, since the flow
 * knows nothing yet of a jump that is about to come. */
static WallPoints rate_on_wall(const Flow *flow, Expression *formula)
{
    static const double WEIGHTS[] = {-1.5, 2, -0.5};
    const double time = flow->now.time;
    const double reach = 1e-3 * flow->now.last_step + 1e-8 * (time + 1);
    const double stride = time < 2 * reach ? reach : -reach;
    double *values = wall_scratch(flow, 2);
    double *rates = values + wall_points(flow);
    WallPoints points;
    for (int k = 0; k < COUNT_OF(WEIGHTS); k++) {
        points = evaluate_on_wall(formula, &flow->modes.grid, time + k * stride, values);
        for (int i = 0; i < points.sides[0] * points.sides[1]; i++)
            rates[i] = (k > 0 ? rates[i] : 0) + WEIGHTS[k] * values[i] / stride;
    }
    points.values = rates;
    return points;
}

Status find_blowing_rate(Flow *flow)
{
    for (int wall = LOWER; wall <= UPPER; wall++) {
        const WallState *state = state_of(flow, X, wall);
        const WallPoints points = follows_time(state)
                                      ? rate_on_wall(flow, state->formula)
                                      : (WallPoints){{1, 1}, .values = &(double){0}};
        TRY(points_to_trace(flow, &points, wall_memory(flow)->blowing_rate, wall));
    }
    return OK;
}
