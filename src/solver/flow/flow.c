#include "solver/flow/flow.h"

#include "platform/base/ranks.h"
#include "solver/flow/flow_kernels.h"
#include "spectral/equations/bounds.h"
#include "spectral/equations/linearisation.h"

#include <stdlib.h>

bool takes_steps_back(const FlowSettings *settings)
{
    return settings->step == 0 && physics_is_typed(&settings->physics);
}

Status flow_works(const FlowSettings *settings, Works *works)
{
    return works_of(&settings->physics, &settings->grid, works);
}

/* The statistics' advection needs no room of its own where it has the stage's products. */
static Status add_room(const FlowSettings *settings, Room *room)
{
    const Physics *physics = &settings->physics;
    Works works;
    System *system = &works.system;
    TRY(works_of(physics, &settings->grid, &works));
    *room = larger_room(*room, system->room);
    /* Between walls, statistics and slices have the pressure. */
    const int sides = settings->finds_budgets ? first_own_field(physics) : component_count(physics);
    for (int i = 0; settings->grid.has_walls && i < sides; i++) {
        TRY(system_of_side(physics, &settings->grid, ALL_TERMS, i, system));
        *room = larger_room(*room, system->room);
    }
    if (settings->grid.has_walls)
        return OK;
    if (settings->finds_pressure) {
        TRY(system_of_pressure(physics, &settings->grid, system));
        *room = larger_room(*room, system->room);
    }
    if (settings->lyapunov > 0 || physics_is_typed(physics) || physics->magnetic.present ||
        has_eddy_stress(physics)) {
        TRY(system_of_terms(physics, &settings->grid, ADVECTION | LORENTZ_FORCE, system));
        *room = larger_room(*room, system->room);
        TRY(system_of_terms(physics, &settings->grid, ADVECTION, system));
        *room = larger_room(*room, system->room);
    }
    return OK;
}

int stepped_count(const FlowSettings *settings)
{
    return field_count(&settings->physics) * (1 + (int)settings->lyapunov);
}

System *stepped_system(Flow *flow)
{
    return flow->tangents > 0 ? flow->with_tangents : &flow->system;
}

static Status stage_of(const FlowSettings *settings, int tangents, System *stage)
{
    return tangents > 0 ? system_with_tangents(&settings->physics, &settings->grid, tangents, stage)
                        : system_of(&settings->physics, &settings->grid, stage);
}

Status flow_stage_system(const FlowSettings *settings, System *stage)
{
    return stage_of(settings, (int)settings->lyapunov, stage);
}

/* The state's own part of a stage that may have tangents. */
static Status plain_part(const FlowSettings *settings, const System *stage, System *plain)
{
    *plain = *stage;
    return stage->field_count > field_count(&settings->physics) ? stage_of(settings, 0, plain) : OK;
}

Status flow_pipeline_settings(const FlowSettings *settings, PipelineSettings *shape)
{
    *shape = (PipelineSettings){settings->grid, settings->precision,      settings->exchange,
                                settings->path, settings->shows_velocity, .room = settings->room};
    TRY(flow_stage_system(settings, &shape->stage));
    return add_room(settings, &shape->room);
}

size_t flow_field_bytes(const Flow *flow)
{
    return modes_per_field(&flow->modes) * complex_bytes(flow->settings.precision);
}

size_t flow_state_bytes(const Flow *flow)
{
    return flow_field_bytes(flow) * flow->system.field_count * (1 + flow->tangents);
}

static void list_fields(Flow *flow)
{
    FieldTable *all = &flow->stepped;
    *all = flow->fields = field_table(&flow->settings.physics);
    for (int i = 0; i < flow->tangents * flow->fields.count; i++) {
        Field *copy = &all->at[all->count++];
        *copy = all->at[i];
        copy->first += flow->system.field_count;
        copy->whole = copy->first - copy->first % flow->system.field_count;
        copy->phrase = "a tangent";
    }
}

/* With no device in the pool, this only counts. */
static Status allocate(Flow *flow, int ranks, int rank)
{
    const FlowSettings *settings = &flow->settings;
    flow->basis = settings->basis;
    flow->tangents = (int)settings->lyapunov;
    list_fields(flow);
    flow->scheme = scheme_of(settings->scheme, &settings->grid);
    flow->modes = modes_of(&settings->grid, settings->precision, ranks, rank);
    flow->diagnostics.means_step = -1;
    flow->frequency = linear_frequency(&flow->system, &flow->modes);
    modes_pack(&flow->modes, &flow->pool);
    flow->state = pool_take(&flow->pool, flow_state_bytes(flow));
    flow->rate = pool_take(&flow->pool, flow_state_bytes(flow));
    if (takes_steps_back(settings))
        flow->saved = pool_take(&flow->pool, flow_state_bytes(flow));
    const size_t planes = MAX(flow->modes.slab_width, slab_width(settings->grid.n[X], ranks, 1));
    flow->planes = pool_take_host(&flow->pool, planes * MAX_FLOW_TOTALS * sizeof(double));
    mode_sample_open(&flow->sample, &flow->modes, &flow->stepped, &flow->pool);
    flow->own = calloc(1, flow->basis->own_bytes + 1);
    return flow->own ? flow->basis->open(flow) : FAIL(FAILED, "out of host memory");
}

unsigned whole_vectors(const Physics *physics, unsigned fields)
{
    const FieldTable table = field_table(physics);
    unsigned whole = 0;
    FOR_EACH_FIELD(field, &table)
        if (fields & components_of(field))
            whole |= components_of(field) & (field->is_solenoidal ? ~0U : fields);
    return whole;
}

/* The box of a formula's or a file's force is not known until it is read, so this counts all modes.
 */
static void count_prescribed(Flow *counter)
{
    for (int field = 0; field < MAX_FIELDS; field++)
        if (counter->settings.forcing.fields >> field & 1)
            pool_take(&counter->pool, flow_field_bytes(counter));
}

Bytes flow_bytes(const FlowSettings *settings, DeviceKind device, int ranks)
{
    PipelineSettings shape;
    Flow counter = {.settings = *settings, .with_tangents = &shape.stage};
    if (flow_pipeline_settings(settings, &shape) != OK ||
        plain_part(settings, &shape.stage, &counter.system) != OK)
        return (Bytes){0}; /* flow_create names the cause */
    allocate(&counter, ranks, fullest_rank(&settings->grid, ranks));
    free(counter.own);
    count_prescribed(&counter);
    const Bytes pipeline = pipeline_bytes(&shape, device, ranks);
    return (Bytes){counter.pool.bytes.device + pipeline.device,
                   counter.pool.bytes.host + pipeline.host};
}

Status flow_check_settings(const FlowSettings *settings, Device *device)
{
    PipelineSettings shape;
    TRY(flow_pipeline_settings(settings, &shape));
    return pipeline_check(&shape, device);
}

static void destroy_drivers(Drivers *drivers)
{
    while (drivers->count > 0)
        expression_destroy(drivers->at[--drivers->count]);
}

/* If it fails, the flow keeps those that it had. */
static Status find_drivers(Flow *flow)
{
    const FlowSettings *settings = &flow->settings;
    Drivers found = {0};
    const Status status = agree(
        flow->comm, equations_drivers(&settings->physics, &settings->grid, found.at, &found.count));
    destroy_drivers(status == OK ? &flow->drivers : &found);
    if (status == OK)
        flow->drivers = found;
    return status;
}

static Status set_up(Flow *flow)
{
    PipelineSettings shape;
    TRY(agree(flow->comm, flow_pipeline_settings(&flow->settings, &shape)));
    TRY(agree(flow->comm, flow_works(&flow->settings, &flow->works)));
    TRY(find_drivers(flow));
    TRY(agree(flow->comm, plain_part(&flow->settings, &shape.stage, &flow->system)));
    TRY(pipeline_create(flow->comm, flow->device, &shape, &flow->pipeline));
    flow->with_tangents = pipeline_stage(flow->pipeline);
    return agree(flow->comm, allocate(flow, rank_count(flow->comm), rank_of(flow->comm)));
}

Status flow_create(MPI_Comm comm, Device *device, const FlowSettings *settings, Flow **flow)
{
    *flow = malloc(sizeof **flow);
    if (!*flow)
        return FAIL(FAILED, "out of host memory");
    **flow =
        (Flow){.settings = *settings, .comm = comm, .device = device, .pool = {.device = device}};
    const Status status = set_up(*flow);
    if (status != OK) {
        flow_destroy(*flow);
        *flow = NULL;
    }
    return status;
}

void flow_destroy(Flow *flow)
{
    if (!flow)
        return;
    pipeline_destroy(flow->pipeline);
    pool_release(&flow->pool);
    pool_release(&flow->force.prescribed.pool);
    pool_release(&flow->force.added.pool);
    expression_destroy(flow->force.prescribed.modulation);
    destroy_drivers(&flow->drivers);
    if (flow->own && flow->basis->close)
        flow->basis->close(flow);
    free(flow->own);
    free(flow);
}

Status flow_recompile(Flow *flow)
{
    const FlowSettings *settings = &flow->settings;
    System system;
    Works works;
    TRY(agree(flow->comm, stage_of(settings, flow->tangents, &system)));
    TRY(agree(flow->comm, flow_works(settings, &works)));
    TRY(pipeline_set_stage(flow->pipeline, &system));
    TRY(agree(flow->comm, plain_part(settings, &system, &flow->system)));
    flow->works = works;
    list_fields(flow);
    flow->frequency = linear_frequency(&flow->system, &flow->modes);
    flow->diagnostics.means_step = -1;
    TRY(flow->basis->renew ? flow->basis->renew(flow) : OK);
    return find_drivers(flow);
}

Status flow_set_taped(Flow *flow, bool is_taped)
{
    Parameter *parameters = flow->settings.physics.parameters;
    uint64_t zeros = 0;
    flow->is_taped = is_taped;
    for (int i = 0; i < MAX_PARAMETERS && *parameters[i].name && flow->settings.step == 0; i++)
        if (parameters[i].value == 0) {
            zeros |= (uint64_t)1 << i;
            parameters[i].value = is_taped ? TINY_PARAMETER : 0;
        }
    const Status status = zeros ? find_drivers(flow) : OK;
    for (int i = 0; i < MAX_PARAMETERS; i++)
        parameters[i].value = zeros >> i & 1 ? 0 : parameters[i].value;
    return status;
}

void *flow_field(const Flow *flow, void *fields, int field)
{
    return (char *)fields + field * flow_field_bytes(flow);
}

const void *flow_buoyancy(const Flow *flow)
{
    const Physics *physics = &flow->settings.physics;
    return physics->buoyancy.present ? flow_field(flow, flow->state, buoyancy_field(physics))
                                     : NULL;
}

Status flow_zero(Flow *flow, void *fields)
{
    return device_zero(flow->device, fields, flow->system.field_count * flow_field_bytes(flow));
}

Status flow_copy(Flow *flow, void *to, const void *from)
{
    return device_copy(flow->device, to, from, flow->system.field_count * flow_field_bytes(flow));
}

Status make_hermitian(Flow *flow, void *fields, int count)
{
    const ModeFields all = {flow->modes, fields, count};
    const Index plane = {flow->modes.rows.count, flow->modes.count[X], 1};
    return make_modes_hermitian(flow->device, flow->settings.precision, plane, &all);
}

Status flow_announce(const Flow *flow, Moment moment, StageEvent *event)
{
    event->moment = moment;
    return flow->callback.call ? flow->callback.call(flow->callback.context, event) : OK;
}
