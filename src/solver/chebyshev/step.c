#include "solver/chebyshev/step.h"

#include "solver/chebyshev/conditions.h"
#include "solver/chebyshev/fields.h"
#include "solver/chebyshev/sides.h"
#include "solver/chebyshev/stage_kernels.h"
#include "solver/flow/estimate.h"
#include "solver/flow/tangents.h"

/* The least diffusion that the biharmonic sweeps get, over the square of the finest spacing. Their
 * rounding goes with its inverse. In a step it must be too little to matter; in a projection it
 * only sets the thickness of the layer that stops a slip. */
static const double LEAST_IN_A_STEP = 1e-3, LEAST_IN_A_PROJECTION = 10;

/* A diffusion, over the square of the gap, beside which the time derivative is lost to rounding. */
static const double ENDLESS = 1e18;

static double stiffening(const Modes *modes, double diffusion)
{
    const double finest = finest_cell(modes) / 2;
    const double least = diffusion > 0 ? LEAST_IN_A_STEP : LEAST_IN_A_PROJECTION;
    return fmax(least * finest * finest - diffusion, 0);
}

static bool has_mean_column(const Flow *flow)
{
    const int64_t row = place_of_mode(&flow->modes, 0, 0, 0).i;
    return row >= 0 && row < flow->modes.rows.count;
}

/* One that only diffuses the state, for this time. */
static WallStage diffusing_stage(const Flow *flow, double time)
{
    const WallMemory *memory = wall_memory(flow);
    const Physics *physics = &flow->settings.physics;
    const Equation *equations = flow->system.equations;
    const double diffusion = time * equations->damping.diffusivity;
    WallStage stage = {.modes = flow->modes,
                       .integrals = memory->integrals,
                       .components = component_count(physics),
                       .walls = physics->walls,
                       .diffusion = {diffusion, diffusion},
                       .stiffening = stiffening(&flow->modes, diffusion),
                       .state = flow->state,
                       .rate = flow->rate,
                       .unknowns = memory->unknowns,
                       .factors = (double *)((char *)memory->terms + memory->factor_place),
                       .sums = (char *)memory->terms + memory->factor_place + factor_bytes(flow),
                       .wanted = memory->wanted,
                       .conserved = has_mean_column(flow) ? memory->sealed : 0,
                       .means = memory->means};
    for (int i = 0; i < flow->system.field_count; i++)
        for (int wall = LOWER; wall <= UPPER; wall++)
            stage.gradients[wall] |= (unsigned)physics->on_walls[i][wall].is_gradient << i;
    for (int i = 0; i < flow->fields.count - 1; i++) {
        stage.diffusion[FIRST_SCALAR + i] = time * equations[1 + i].damping.diffusivity;
        stage.undiffused |= (unsigned)(equations[1 + i].damping.diffusivity == 0)
                            << (FIRST_SCALAR + i);
    }
    return stage;
}

static Status gather(Flow *flow, WallStage *stage, int row)
{
    stage->scalar = row - 1;
    if (stage->weight != 0)
        TRY(list_sides(flow, wall_memory(flow)->terms,
                       &flow->stepped.at[stage->tangent * flow->fields.count + row], stage->time,
                       &stage->sides));
    return (row == 0                                                  ? gather_wall_velocity
            : stage->undiffused >> (FIRST_SCALAR + stage->scalar) & 1 ? gather_undiffused
                                                                      : gather_wall_scalars)(
        flow->device, flow->settings.precision, modes_extent(&flow->modes), stage);
}

static Status run_stage(Flow *flow, WallStage *stage, int64_t scalars)
{
    const Device *device = flow->device;
    const Precision precision = flow->settings.precision;
    const Index modes = modes_extent(&stage->modes);
    const Index scalar_modes = {scalars * modes.i, modes.j, modes.k};
    for (int row = 0; row <= scalars; row++) {
        const Field *field = &flow->fields.at[row];
        TIMED_PASS(flow, WALL_SIDES, gather(flow, stage, row));
        if (stage->conserved & components_of(field))
            TRY(expect_wall_means(device, precision, (Index){1, field->count, 1}, stage));
    }
    const Index systems = {FIRST_SCALAR + scalars, 2 * modes.i, modes.k};
    TIMED_PASS(flow, WALL_SOLVES, sweep_columns_down(device, precision, systems, stage));
    TIMED_PASS(flow, WALL_SOLVES, sweep_columns_up(device, precision, systems, stage));
    TIMED_PASS(flow, WALL_UPDATE,
               update_wall_velocity(device, precision, (Index){1, 2 * modes.i, modes.k}, stage));
    TIMED_PASS(flow, WALL_UPDATE, update_wall_scalars(device, precision, scalar_modes, stage));
    if (stage->conserved)
        TRY(restore_wall_means(device, precision, (Index){1, flow->system.field_count, 1}, stage));
    return OK;
}

Status walls_fit(Flow *flow, void *fields)
{
    WallStage stage = diffusing_stage(flow, 0);
    stage.state = fields;
    TRY(conditions_now(flow));
    TRY(run_stage(flow, &stage, flow->fields.count - 1));
    return make_hermitian(flow, fields, flow->system.field_count);
}

/* The same stage for a small change, which nothing drives and whose conditions are zero. */
static WallStage for_change(WallStage stage)
{
    stage.wanted = NULL;
    stage.walls.pressure_gradient = stage.walls.bulk_velocity = 0;
    return stage;
}

WallStage walls_fitting_stage(const Flow *flow)
{
    return for_change(diffusing_stage(flow, 0));
}

Status walls_fit_change(Flow *flow, void *fields)
{
    WallStage stage = walls_fitting_stage(flow);
    stage.state = fields;
    TRY(run_stage(flow, &stage, flow->fields.count - 1));
    return make_hermitian(flow, fields, flow->system.field_count);
}

Status walls_relax(Flow *flow, void *fields)
{
    WallStage stage = diffusing_stage(flow, 0);
    stage.state = fields;
    stage.stiffening = 0;
    stage.conserved = 0;
    for (int i = 0; i < MAX_UNKNOWNS; i++)
        stage.diffusion[i] = ENDLESS * pow(flow->modes.grid.length[X], 2);
    TRY(flow_zero(flow, fields));
    TRY(conditions_now(flow));
    TRY(run_stage(flow, &stage, flow->fields.count - 1));
    return make_hermitian(flow, fields, flow->system.field_count);
}

Status walls_smooth(Flow *flow, void *velocity, double length)
{
    WallStage stage = diffusing_stage(flow, 0);
    stage.state = velocity;
    stage.stiffening = 0;
    stage.conserved = 0;
    stage.walls.holds_bulk_velocity = false;
    stage.wanted = NULL;
    stage.diffusion[NORMAL_VELOCITY] = stage.diffusion[NORMAL_VORTICITY] = length * length;
    TRY(run_stage(flow, &stage, 0));
    return make_hermitian(flow, velocity, stage.components);
}

WallStage walls_stage(const Flow *flow, int number)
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
    stage.time = flow->now.time + scheme->c[number] * step;
    return stage;
}

/* So that y + overshoot × (y - state) has a bulk velocity that the state may not have yet. */
static Status aim_at_bulk_velocity(Flow *flow, WallStage *stage)
{
    MeanProfile stream;
    TRY(walls_mean_profile(flow, state_field(flow, Y), &stream));
    const double jump = stage->walls.bulk_velocity - stream.mean;
    stage->walls.bulk_velocity -= stage->overshoot / (1 + stage->overshoot) * jump;
    if (is_held_tighter(&flow->settings))
        flow->control.wall_jumps[VELOCITY_FIELD] =
            hypot(flow->control.wall_jumps[VELOCITY_FIELD], jump);
    return OK;
}

Status walls_update(Flow *flow, int number)
{
    TRY(walls_reserve_terms(flow));
    WallStage stage = walls_stage(flow, number);
    const bool may_miss_bulk =
        number == 0 && stage.walls.holds_bulk_velocity && flow->control.unsettled_walls >> Y & 1;
    TRY(conditions_for_stage(flow, number, stage.overshoot));
    TRY(may_miss_bulk ? aim_at_bulk_velocity(flow, &stage) : OK);
    TRY(pipeline_terms(flow->pipeline, wall_memory(flow)->terms));
    TRY(run_stage(flow, &stage, flow->fields.count - 1));
    for (stage = for_change(stage); stage.tangent++ < flow->tangents;) {
        stage.state = flow_tangent(flow, flow->state, stage.tangent);
        stage.rate = flow_tangent(flow, flow->rate, stage.tangent);
        stage.means += 2 * (size_t)flow->system.field_count;
        TRY(run_stage(flow, &stage, flow->fields.count - 1));
    }
    return OK;
}
