#include "solver/flow/start.h"

#include "platform/base/points.h"
#include "platform/base/ranks.h"
#include "solver/flow/control.h"
#include "solver/flow/evaluate.h"

#include <stdlib.h>
#include <string.h>

static Index points_of(const Flow *flow, Slab planes)
{
    return (Index){planes.count, flow->settings.grid.n[Y], flow->settings.grid.n[Z]};
}

typedef struct {
    Flow *flow;
    FieldSource source;
    int component;
    bool measures; /* each plane's share of the mean square, into the flow's scratch */
    int planes_read;
    Status verdict; /* on a formula's values so far */
} Reading;

FieldSource source_of_formulas(const FieldFormulas *formulas, unsigned components)
{
    return (FieldSource){formulas->components & components, NULL, (void *)formulas};
}

static Status refuse_point(const Reading *reading, double value, Index at)
{
    const FlowSettings *settings = &reading->flow->settings;
    const Grid *grid = &settings->grid;
    const FieldFormulas *formulas = reading->source.context;
    const Formula *formula = &formulas->of[reading->component];
    set_failure_message("%s.%s, \"%.200s\", is not finite (%s) at x = %g, y = %g",
                        formulas->section, formula->key, formula->text,
                        isnan(value)                    ? "NaN"
                        : settings->precision == SINGLE ? "infinity in single precision"
                                                        : "infinity",
                        point_position(grid, X, at.i), point_position(grid, Y, at.j));
    return grid->is_2d
               ? BAD_INPUT
               : FAIL(BAD_INPUT, "%s, z = %g", failure_message(), point_position(grid, Z, at.k));
}

/* Names the first point of a batch's plane at which a formula is not finite, if there is one. */
static Status check_plane(const Reading *reading, const Batch *batch, int plane)
{
    const FlowSettings *settings = &reading->flow->settings;
    const int *n = settings->grid.n;
    const size_t bytes = (size_t)n[Y] * n[Z] * real_bytes(settings->precision);
    void *values = malloc(bytes);
    if (!values)
        return FAIL(FAILED, "out of host memory for a formula");
    Status status = device_copy_now(reading->flow->device, values,
                                    (char *)batch->values + plane * bytes, bytes);
    for (int i = 0; i < n[Y] * n[Z] && status == OK; i++) {
        const double value =
            settings->precision == DOUBLE ? ((double *)values)[i] : ((float *)values)[i];
        if (!isfinite(value))
            status = refuse_point(reading, value,
                                  (Index){batch->planes.first + plane, i / n[Z], i % n[Z]});
    }
    free(values);
    return status;
}

static Status read_batch(void *context, const Batch *batch)
{
    Reading *reading = context;
    const Flow *flow = reading->flow;
    const Grid *grid = &flow->settings.grid;
    const FieldSource source = reading->source;
    if (source.reader)
        TRY(source.reader(source.context, reading->component, batch->planes, batch->values));
    if (!reading->measures)
        return OK;
    const PlaneField field = {.grid = *grid, .values = batch->values};
    double *squares = flow->planes + reading->planes_read;
    reading->planes_read += batch->planes.count;
    TRY(sum_point_squares(flow->device, flow->settings.precision, points_of(flow, batch->planes),
                          &field, squares));
    for (int i = 0; i < batch->planes.count; i++) {
        if (!source.reader && !isfinite(squares[i]) && reading->verdict == OK)
            reading->verdict = check_plane(reading, batch, i);
        squares[i] *= plane_weight(grid, batch->planes.first + i) / grid->n[Y] / grid->n[Z];
    }
    return OK;
}

static Status evaluate_formula(const Reading *reading, PlaneLoop loop)
{
    Flow *flow = reading->flow;
    const FieldFormulas *formulas = reading->source.context;
    System system;
    TRY(agree(flow->comm, formulas_at_points(formulas->physics, formulas->grid,
                                             &formulas->of[reading->component], 1, &system)));
    loop.noise_key = formulas->noise_key;
    TRY(flow_each_value(flow, &system, loop));
    return agree(flow->comm, reading->verdict);
}

/* A value that is not finite spreads to every mode, so the squares of either space show it. */
static Status read_component(Reading reading, void *modes, double *read, double *retained)
{
    Flow *flow = reading.flow;
    const PlaneLoop loop = {
        .to = modes, .to_count = 1, .callback = read_batch, .context = &reading};
    const bool is_in_place = !reading.source.reader && !reading.source.context;
    if (!is_in_place)
        TRY(reading.source.reader ? pipeline_each_plane(flow->pipeline, &loop)
                                  : evaluate_formula(&reading, loop));
    if (reading.measures && !is_in_place)
        TRY(reduce_planes(flow->comm, flow->planes, reading.planes_read, 1, 0, read));
    TRY(make_hermitian(flow, modes, 1));
    TRY(flow->basis->mean_square(flow, modes, 1, retained));
    *read = is_in_place ? *retained : *read;
    if (isfinite(*read + *retained))
        return OK;
    return FAIL(BAD_INPUT, "%s has values that are not finite, or too large to square",
                field_name(&flow->settings.physics, reading.component));
}

/* Replaces the source's components in the state or the rate. `sizes` gets each field's root mean
 * square. With `removed` NULL, a GPU is spared a wait for every batch. */
static Status read_fields(Flow *flow, FieldSource source, void *fields, double sizes[MAX_FIELDS],
                          ProjectionLoss *removed)
{
    FOR_EACH_FIELD(field, &flow->fields) {
        if (!(source.fields & components_of(field)))
            continue;
        /* A vector's components may come in several calls. */
        const ProjectionLoss before = removed ? removed[field->first] : (ProjectionLoss){0};
        double whole = before.square;
        double kept = before.square * (1 - before.unresolved);
        for (int i = field->first; i < field->first + field->count; i++) {
            double read = 0;
            double retained = 0;
            if (source.fields >> i & 1)
                TRY(read_component((Reading){flow, source, i, removed != NULL, 0, OK},
                                   flow_field(flow, fields, i), &read, &retained));
            whole += read;
            kept += retained;
        }
        sizes[field->first] = sqrt(kept);
        const double share = whole > 0 ? kept / whole : 1;
        if (removed)
            removed[field->first] =
                (ProjectionLoss){.square = whole,
                                 .unresolved = fmax(1 - share, 0),
                                 .is_all = is_rounding(share, flow->settings.precision)};
    }
    return OK;
}

Status flow_read_state(Flow *flow, FieldSource source, ProjectionLoss removed[MAX_FIELDS])
{
    return read_fields(flow, source, flow->state, (double[MAX_FIELDS]){0}, removed);
}

Status flow_start_from(Flow *flow, FieldSource source)
{
    TRY(flow_zero(flow, flow->state));
    TRY(flow_read_state(flow, source, NULL));
    return flow->basis->project(flow, flow->state, source.fields, NULL);
}

/* The velocity and the magnetic field, in three dimensions and in two. X, Y and Z run from 0 to 2π
 * in any box. */
static const char *const NAMED_STARTS[][2][2] = {
    [TAYLOR_GREEN] = {{"[sin(X)*cos(Y)*cos(Z), -cos(X)*sin(Y)*cos(Z), 0]"},
                      {"[sin(X)*cos(Y), -cos(X)*sin(Y)]"}},
    [ABC] = {{"[sin(Z) + cos(Y), sin(X) + cos(Z), sin(Y) + cos(X)]"}},
    [ORSZAG_TANG] = {{"[-2*sin(Y), 2*sin(X), 0]",
                      "0.8*[-2*sin(2*Y) + sin(Z), 2*sin(X) + sin(Z), sin(X) + sin(Y)]"},
                     {"[-sin(Y), sin(X)]", "[-sin(Y), sin(2*X)]"}}};

Status flow_start_named(Flow *flow, NamedStart start)
{
    const Grid *grid = &flow->settings.grid;
    Physics physics = flow->settings.physics;
    memset(physics.parameters, 0, sizeof physics.parameters);
    memset(physics.definitions, 0, sizeof physics.definitions);
    for (int axis = X; axis <= last_axis(grid); axis++) {
        physics.parameters[axis] =
            (Parameter){{'k', (char)('x' + axis)}, 2 * PI / grid->length[axis]};
        physics.definitions[axis] = (NamedFormula){
            {(char)('X' + axis)}, {'k', (char)('x' + axis), '*', (char)('x' + axis)}};
    }
    FieldFormulas formulas = {.physics = &physics, .grid = grid};
    for (int i = 0; i < buoyancy_field(&physics); i++) {
        const char *text = NAMED_STARTS[start][grid->is_2d][i >= magnetic_field(&physics)];
        formulas.of[i] = (Formula){IN_START, text, field_with(&flow->fields, i)->name, i};
        formulas.components |= text ? 1U << i : 0;
    }
    return flow_start_from(flow, source_of_formulas(&formulas, ~0U));
}

Status flow_set_fields(Flow *flow, FieldSource source)
{
    const unsigned changed = whole_vectors(&flow->settings.physics, source.fields);
    const bool has_steps = flow->settings.step == 0 && flow->now.steps > 0;
    Sketches before;
    Sketches after;
    TRY(flow_copy(flow, flow->rate, flow->state));
    TRY(read_fields(flow, source, flow->rate, (double[MAX_FIELDS]){0}, NULL));
    TRY(sketch_fields(flow, flow->state, has_steps ? changed : 0, &before));
    TRY(flow_copy(flow, flow->state, flow->rate));
    TRY(flow->basis->project(flow, flow->state, changed, NULL));
    TRY(sketch_fields(flow, flow->state, has_steps ? changed : 0, &after));
    control_note_change(flow, &before, &after);
    flow->diagnostics.means_step = -1;
    flow->diagnostics.ceilings.are_known = false;
    *flow->diagnostics.fault = '\0';
    if (flow->now.steps > 0 || !(changed & components_of(&flow->fields.at[0])))
        return OK;
    if (flow->basis->restart_forces)
        TRY(flow->basis->restart_forces(flow));
    return flow_announce(flow, NEW_START, &(StageEvent){0});
}

/* Keeps what has just been read into the rate, on all modes. Memory is taken once. */
static Status keep_whole(Flow *flow, unsigned components, Prescribed *force)
{
    force->pool.device = flow->device;
    force->pool.status = OK;
    for (int i = 0; i < flow->system.field_count; i++)
        if (components >> i & 1 && !force->memory[i])
            force->memory[i] = pool_take(&force->pool, flow_field_bytes(flow));
    TRY(agree(flow->comm, force->pool.status));
    force->source = (SourceTerms){.box = flow->modes};
    force->acts = components != 0;
    for (int i = 0; i < flow->system.field_count; i++) {
        if (!(components >> i & 1))
            continue;
        force->source.fields[i] = force->memory[i];
        TRY(device_copy(flow->device, force->memory[i], flow_field(flow, flow->rate, i),
                        flow_field_bytes(flow)));
    }
    return OK;
}

Status flow_set_force(Flow *flow, FieldSource source, Expression *modulation,
                      ProjectionLoss removed[MAX_FIELDS])
{
    Prescribed *force = &flow->force.prescribed;
    expression_destroy(force->modulation);
    pool_release(&force->pool);
    *force = (Prescribed){.pool = {.device = flow->device}, .modulation = modulation};
    TRY(flow_zero(flow, flow->rate));
    TRY(read_fields(flow, source, flow->rate, force->sizes, removed));
    return flow->basis->trim_force ? flow->basis->trim_force(flow, source.fields, removed)
                                   : keep_whole(flow, source.fields, force);
}

Status flow_set_added_force(Flow *flow, FieldSource source)
{
    Force *force = &flow->force;
    double sizes[MAX_FIELDS] = {0};
    TRY(read_fields(flow, source, flow->rate, sizes, NULL));
    TRY(keep_whole(flow, source.fields, &force->added));
    for (int i = 0; i < MAX_FIELDS; i++)
        force->added.sizes[i] = sizes[i];
    /* Between walls the means hold the force's power at this instant. */
    if (flow->settings.grid.has_walls)
        flow->diagnostics.means_step = -1;
    return sketch_fields(flow, flow->rate, flow->settings.step == 0 ? source.fields : 0,
                         &force->added_sketches);
}
