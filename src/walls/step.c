#include "walls/step.h"

#include "flow/forces.h"
#include "flow/pace.h"
#include "walls/fields.h"
#include "walls/stage_kernels.h"

#include <string.h>

/* Spalart, Moser and Rogers (1991), J. Comput. Phys. 96. A stage starts at `time`. It weighs its
 * own terms by gamma and the last stage's by zeta, and diffusion by alpha before and beta after. */
static const struct {
    double time, gamma, zeta, alpha, beta;
} STAGES[WALL_STAGES] = {{0, 8. / 15, 0, 29. / 96, 37. / 160},
                         {8. / 15, 5. / 12, -17. / 60, -3. / 40, 5. / 24},
                         {2. / 3, 3. / 4, -5. / 12, 1. / 6, 1. / 6}};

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
static WallStage diffusing_stage(const WallFlow *walls, double time)
{
    const Flow *flow = walls->flow;
    const Physics *physics = &flow->settings.physics;
    WallStage stage = {.modes = flow->modes,
                       .integrals = walls->integrals,
                       .components = component_count(physics),
                       .walls = physics->walls,
                       .has_buoyancy = physics->buoyancy.present,
                       .diffusion = {time * physics->viscosity, time * physics->viscosity},
                       .stiffening = stiffening(&flow->modes, time * physics->viscosity),
                       .state = flow->state,
                       .terms = walls->terms,
                       .rate = flow->rate,
                       .unknowns = walls->unknowns,
                       .factors = walls->terms};
    memcpy(stage.rotation, physics->rotation, sizeof stage.rotation);
    memcpy(stage.wall_values[NORMAL_VORTICITY], physics->walls.speed, sizeof physics->walls.speed);
    for (int i = 0; i < wall_scalar_count(physics); i++) {
        const int field = buoyancy_field(physics) + i;
        stage.diffusion[FIRST_SCALAR + i] = time * wall_diffusivity(physics, field);
        memcpy(stage.wall_values[FIRST_SCALAR + i], wall_values(physics, field),
               sizeof *stage.wall_values);
    }
    return stage;
}

static Status run_stage(WallFlow *walls, const WallStage *stage, int64_t scalars)
{
    const Device *device = walls->flow->device;
    const WallStageKernels *kernels =
        wall_stage_kernels(device->kind, walls->flow->settings.precision);
    const Index modes = modes_extent(&stage->modes);
    const Index scalar_modes = {scalars * modes.i, modes.j, modes.k};
    TIMED_PASS(walls, WALL_SIDES, kernels->gather_velocity(device, modes, stage));
    TIMED_PASS(walls, WALL_SIDES, kernels->gather_scalars(device, scalar_modes, stage));
    TIMED_PASS(
        walls, WALL_SOLVES,
        kernels->solve(device, (Index){FIRST_SCALAR + scalars, 2 * modes.i, modes.k}, stage));
    TIMED_PASS(walls, WALL_UPDATE,
               kernels->update_velocity(device, (Index){1, 2 * modes.i, modes.k}, stage));
    TIMED_PASS(walls, WALL_UPDATE, kernels->update_scalars(device, scalar_modes, stage));
    return OK;
}

Status walls_fit(WallFlow *walls)
{
    const Physics *physics = &walls->flow->settings.physics;
    const WallStage stage = diffusing_stage(walls, 0);
    TRY(run_stage(walls, &stage, wall_scalar_count(physics)));
    return walls_make_real(walls, stage.state, field_count(physics));
}

Status walls_smooth(WallFlow *walls, void *velocity, double length)
{
    WallStage stage = diffusing_stage(walls, 0);
    stage.state = velocity;
    stage.stiffening = 0;
    stage.walls.holds_bulk_velocity = false;
    memset(stage.wall_values, 0, sizeof stage.wall_values);
    stage.diffusion[NORMAL_VELOCITY] = stage.diffusion[NORMAL_VORTICITY] = length * length;
    TRY(run_stage(walls, &stage, 0));
    return walls_make_real(walls, velocity, stage.components);
}

static Status update(WallFlow *walls, int number)
{
    Flow *flow = walls->flow;
    const double step = flow->now.last_step;
    const double alpha = STAGES[number].alpha;
    const double beta = STAGES[number].beta;
    WallStage stage = diffusing_stage(walls, beta * step);
    stage.weight = beta / (alpha + beta) * STAGES[number].gamma * step;
    stage.carry = beta / (alpha + beta) * STAGES[number].zeta * step;
    stage.overshoot = alpha / beta;
    stage.keeps_terms = number < WALL_STAGES - 1;
    stage.is_forced = forces_are_on(flow);
    for (int i = 0; i < FORCE_COUNT; i++) {
        const Prescribed *force = walls_force(flow, i);
        if (!force)
            continue;
        memcpy(stage.forces[i], force->source.fields, sizeof stage.forces[i]);
        TRY(modulation_at(&force->modulation, flow->now.time + STAGES[number].time * step,
                          &stage.gains[i]));
        for (int field = 0; field < MAX_FIELDS; field++)
            walls->impulses[field] +=
                STAGES[number].gamma * step * fabs(stage.gains[i]) * force->sizes[field];
    }
    TRY(pipeline_terms(flow->pipeline, walls->terms));
    return run_stage(walls, &stage, wall_scalar_count(&flow->settings.physics));
}

Status walls_stage(WallFlow *walls, int number)
{
    TRY(pipeline_products(walls->flow->pipeline, walls->flow->state, NULL));
    return update(walls, number);
}

/* What bounds the step of a slow flow: waves, pushes, and the decay of the widest profile. */
static Status find_frequency(WallFlow *walls, double *frequency)
{
    const Flow *flow = walls->flow;
    const Physics *physics = &flow->settings.physics;
    double diffusivity = physics->viscosity;
    for (int field = buoyancy_field(physics); field < field_count(physics); field++)
        diffusivity = fmax(diffusivity, wall_diffusivity(physics, field));
    double push_squared = pow(physics->walls.pressure_gradient, 2);
    if (physics->buoyancy.present) {
        double variance = 0;
        TRY(walls_variance(walls, buoyancy_field(physics), &variance));
        push_squared += variance;
    }
    *frequency = fmax(fmax(wave_frequency(physics), push_frequency(&flow->modes, push_squared)),
                      diffusivity * pow(PI / flow->settings.grid.length[X], 2));
    return OK;
}

Status walls_step(WallFlow *walls, double until)
{
    Flow *flow = walls->flow;
    until = forces_landing(flow, until);
    double frequency = 0;
    double cfl_rate = 0;
    if (flow->settings.step == 0)
        TRY(find_frequency(walls, &frequency));
    TRY(pipeline_products(flow->pipeline, flow->state, &cfl_rate));
    TRY(flow_choose_step(flow, cfl_rate, frequency, until));
    memset(walls->impulses, 0, sizeof walls->impulses);
    TRY(update(walls, 0));
    for (int number = 1; number < WALL_STAGES; number++)
        TRY(walls_stage(walls, number));
    flow_end_step(flow, until);
    return walls_make_real(walls, flow->state, field_count(&flow->settings.physics));
}
