#include "spectral/pipeline/x_solver.h"

#include "spectral/pipeline/plane_loop.h"

static int phases_per_axis(const Setup *setup)
{
    return 2 * longest_cut(&setup->modes) + 1;
}

Status x_solver_open(XSolver *solver, const Setup *setup, const FusedKernels *kernels, Pool *pool)
{
    *solver = (XSolver){.setup = setup, .passes = kernels ? &fused_x_passes : &unfused_x_passes};
    solver->self = kernels ? (void *)&solver->fused : (void *)&solver->unfused;
    if (setup->modes.is_packed)
        solver->phases =
            pool_take(pool, 3 * phases_per_axis(setup) * complex_bytes(setup->precision));
    TRY(kernels ? fused_x_open(&solver->fused, setup, kernels, pool)
                : unfused_x_open(&solver->unfused, setup, pool));
    if (!setup->modes.grid.has_walls)
        return OK;
    solver->passes = &cosine_x_passes;
    solver->self = &solver->cosine;
    return cosine_x_open(&solver->cosine, kernels ? NULL : &solver->unfused,
                         kernels ? &solver->fused : NULL, pool);
}

void x_solver_close(XSolver *solver)
{
    unfused_x_close(&solver->unfused);
}

Status x_solver_shift(XSolver *solver, const double cells[3], const void **phases)
{
    const Setup *setup = solver->setup;
    *phases = cells[X] == 0 && cells[Y] == 0 && cells[Z] == 0 ? NULL : solver->phases;
    const PhaseTable table = {setup->modes, {cells[X], cells[Y], cells[Z]}, solver->phases};
    const Index places = {1, 3, phases_per_axis(setup)};
    return *phases ? fill_phases(setup->device, setup->precision, places, &table) : OK;
}

Status x_solver_inputs(XSolver *solver, const void *state)
{
    const System *system = &solver->setup->system;
    TIMED_PASS(solver->setup, X_INVERSE,
               solver->passes->inverse(solver->self, state, system->inputs, system->input_count));
    return OK;
}

static Update update_of(const Setup *setup, const Equation *equation, const Stage *stage,
                        void *state, void *rate)
{
    Update update = {.modes = setup->modes,
                     .equation = *equation,
                     .stage = *stage,
                     .term_scale = forward_scale(&setup->modes.grid) *
                                   (stage->advection_only ? stage->weight : 1),
                     .phases = setup->phases,
                     .state = state,
                     .rate = rate};
    bool has_source = false;
    for (int i = 0; i < equation->field_count && stage->source; i++) {
        update.source_box = stage->source->box;
        update.sources[i] = stage->source->fields[equation->field + i];
        has_source |= update.sources[i] != NULL;
    }
    update.stage.gain = has_source ? stage->gain : 0;
    return update;
}

/* The velocity and the buoyancy each need the other's old state. So the lift goes into the
 * velocity's rate before any field is updated, and the velocity is updated last. */
Status x_solver_update(XSolver *solver, const Stage *stage, void *state, void *rate)
{
    const Setup *setup = solver->setup;
    const System *system = &setup->system;
    Stage momentum = *stage;
    for (int i = 0; i < system->equation_count && !stage->advection_only; i++) {
        if (!system->equations[i].is_buoyancy)
            continue;
        const Update update = update_of(setup, &system->equations[i], stage, state, rate);
        TIMED_PASS(setup, X_FORWARD,
                   add_lift(setup->device, setup->precision, modes_extent(&setup->modes), &update));
        momentum.rate_is_zero = false;
    }
    for (int i = system->equation_count - 1; i >= 0; i--) {
        const Update update =
            update_of(setup, &system->equations[i], i == 0 ? &momentum : stage, state, rate);
        TIMED_PASS(setup, X_FORWARD, solver->passes->forward(solver->self, &update));
    }
    return OK;
}

Status x_solver_to_columns(XSolver *solver, const void *fields, int count)
{
    StageInput inputs[MAX_LOOP_FIELDS];
    for (int field = 0; field < MAX_LOOP_FIELDS; field++)
        inputs[field] = (StageInput){.kind = FIELD_INPUT, .field = field};
    return solver->passes->inverse(solver->self, fields, inputs, count);
}

Status x_solver_to_modes(XSolver *solver, void *fields, int count)
{
    return solver->passes->to_modes(solver->self, fields, count);
}

Status x_solver_mean(const XSolver *solver, int term, double *mean)
{
    const Setup *setup = solver->setup;
    const Modes *modes = &setup->modes;
    const int64_t row = place_of_mode(modes, 0, 0, 0).i;
    *mean = 0;
    if (row < 0 || row >= modes->rows.count)
        return OK;
    const int nx = modes->grid.n[X];
    union {
        double in_double;
        float in_single;
    } planes[nx];
    TRY(device_copy_rows(setup->device, planes, sizeof *planes,
                         row_in_columns(setup, term, (int)row), setup->columns.plane_stride,
                         real_bytes(setup->precision), nx));
    TRY(device_wait(setup->device));
    for (int x = 0; x < nx; x++)
        *mean += setup->precision == DOUBLE ? planes[x].in_double : planes[x].in_single;
    *mean *= forward_scale(&modes->grid);
    return OK;
}
