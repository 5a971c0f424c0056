#include "solver/chebyshev/step.h"

#include "solver/chebyshev/memory.h"
#include "solver/chebyshev/stage_kernels.h"
#include "solver/flow/forces.h"

#include <string.h>

/* The least diffusion that the biharmonic sweeps get, over the square of the finest spacing. Their
 * rounding goes with its inverse. In a step it must be too little to matter; in a projection it
 * only sets the thickness of the layer that stops a slip. */
static const double LEAST_IN_A_STEP = 1e-3, LEAST_IN_A_PROJECTION = 10;

static double stiffening(const Modes *modes, double diffusion)
{
    const double finest = modes->grid.length[X] / 2 / pow(modes->count[X], 2);
    const double least = diffusion > 0 ? LEAST_IN_A_STEP : LEAST_IN_A_PROJECTION;
    return fmax(least * finest * finest - diffusion, 0);
}

/* One that only diffuses the state, for this time. */
static WallStage diffusing_stage(const Flow *flow, double time)
{
    const WallMemory *memory = wall_memory(flow);
    const Physics *physics = &flow->settings.physics;
    WallStage stage = {.modes = flow->modes,
                       .integrals = memory->integrals,
                       .components = component_count(physics),
                       .walls = physics->walls,
                       .diffusion = {time * physics->viscosity, time * physics->viscosity},
                       .stiffening = stiffening(&flow->modes, time * physics->viscosity),
                       .state = flow->state,
                       .rate = flow->rate,
                       .unknowns = memory->unknowns,
                       .factors = memory->terms};
    memcpy(stage.wall_values[NORMAL_VORTICITY], physics->walls.speed, sizeof physics->walls.speed);
    for (int i = 0; i < flow->fields.count - 1; i++) {
        const Field *scalar = &flow->fields.at[1 + i];
        stage.diffusion[FIRST_SCALAR + i] = time * scalar->diffusivity;
        memcpy(stage.wall_values[FIRST_SCALAR + i], scalar->wall_values, sizeof *stage.wall_values);
    }
    return stage;
}

static Status run_stage(Flow *flow, const WallStage *stage, int64_t scalars)
{
    const Device *device = flow->device;
    const Precision precision = flow->settings.precision;
    const Index modes = modes_extent(&stage->modes);
    const Index scalar_modes = {scalars * modes.i, modes.j, modes.k};
    TIMED_PASS(flow, WALL_SIDES, gather_wall_velocity(device, precision, modes, stage));
    TIMED_PASS(flow, WALL_SIDES, gather_wall_scalars(device, precision, scalar_modes, stage));
    TIMED_PASS(flow, WALL_SOLVES,
               solve_columns(device, precision,
                             (Index){FIRST_SCALAR + scalars, 2 * modes.i, modes.k}, stage));
    TIMED_PASS(flow, WALL_UPDATE,
               update_wall_velocity(device, precision, (Index){1, 2 * modes.i, modes.k}, stage));
    TIMED_PASS(flow, WALL_UPDATE, update_wall_scalars(device, precision, scalar_modes, stage));
    return OK;
}

Status walls_fit(Flow *flow, void *fields)
{
    WallStage stage = diffusing_stage(flow, 0);
    stage.state = fields;
    TRY(run_stage(flow, &stage, flow->fields.count - 1));
    return make_hermitian(flow, fields, flow->system.field_count);
}

Status walls_smooth(Flow *flow, void *velocity, double length)
{
    WallStage stage = diffusing_stage(flow, 0);
    stage.state = velocity;
    stage.stiffening = 0;
    stage.walls.holds_bulk_velocity = false;
    memset(stage.wall_values, 0, sizeof stage.wall_values);
    stage.diffusion[NORMAL_VELOCITY] = stage.diffusion[NORMAL_VORTICITY] = length * length;
    TRY(run_stage(flow, &stage, 0));
    return make_hermitian(flow, velocity, stage.components);
}

/* Those of a span that are fluxes, or those that are not. A flux f stands for -df/dx. */
static int add_summands(const Flow *flow, Span span, void *fields, bool are_fluxes,
                        WallSummand *next)
{
    int count = 0;
    for (int i = span.first; i < span.first + span.count; i++) {
        const Summand *own = &flow->system.tables.summands[i];
        if ((own->powers[X] > 0) == are_fluxes)
            next[count++] = (WallSummand){flow_field(flow, fields, own->source),
                                          are_fluxes ? -own->factor : own->factor, own->powers[Y],
                                          own->powers[Z], own->is_imaginary && !are_fluxes};
    }
    return count;
}

static Status list_sides(Flow *flow, double time, WallStage *stage)
{
    const Trip *trip = last_trip(&flow->system);
    void *terms = wall_memory(flow)->terms;
    double gains[FORCE_COUNT] = {0};
    for (int i = 0; i < FORCE_COUNT; i++)
        if (given_force(flow, i))
            TRY(force_gain(flow, given_force(flow, i), time, &gains[i]));
    WallSummand *all = stage->summands;
    int count = 0;
    for (int component = 0; component < flow->system.field_count; component++) {
        const int fluxes = add_summands(flow, trip->nonlinear[component], terms, true, all + count);
        stage->fluxes[component] = (Span){count, fluxes};
        const int first = count += fluxes;
        count += add_summands(flow, trip->nonlinear[component], terms, false, all + count);
        count += add_summands(flow, trip->linear[component], flow->state, false, all + count);
        for (int i = 0; i < FORCE_COUNT; i++)
            if (given_force(flow, i) && given_force(flow, i)->source.fields[component])
                all[count++] = (WallSummand){given_force(flow, i)->source.fields[component],
                                             .factor = gains[i]};
        stage->sources[component] = (Span){first, count - first};
    }
    return OK;
}

Status walls_update(Flow *flow, int number)
{
    const Scheme *scheme = &flow->scheme;
    const double step = flow->now.last_step;
    const double alpha = scheme->alpha[number];
    const double beta = scheme->beta[number];
    WallStage stage = diffusing_stage(flow, beta * step);
    stage.weight = beta / (alpha + beta) * scheme->b[number] * step;
    stage.carry = beta / (alpha + beta) * scheme->a[number] * step;
    stage.overshoot = alpha / beta;
    stage.keeps_terms = number < scheme->stage_count - 1;
    TRY(list_sides(flow, flow->now.time + scheme->c[number] * step, &stage));
    TRY(pipeline_terms(flow->pipeline, wall_memory(flow)->terms));
    return run_stage(flow, &stage, flow->fields.count - 1);
}
