/* The public face of driven.h, which checks what callers give it. */
#include "api/c/whorl_flow.h"

#include "api/c/derivatives.h"
#include "api/c/parameters.h"
#include "api/c/particles.h"
#include "api/c/steering.h"
#include "platform/base/gate.h"
#include "platform/base/gpu_choice.h"
#include "platform/base/points.h"
#include "platform/base/ranks.h"
#include "run/output/outputs.h"
#include "run/output/records.h"
#include "run/output/series.h"
#include "solver/flow/control.h"
#include "solver/flow/tangents.h"

#include <stdlib.h>
#include <string.h>

_Static_assert((int)WHORL_FLOW_FAILED == FAILED && (int)WHORL_FLOW_BAD_INPUT == BAD_INPUT &&
                   (int)WHORL_FLOW_INTERRUPTED == STOPPED,
               "the public statuses are cast from the inner ones");
_Static_assert((int)WHORL_FLOW_WRITE == DRIVEN_WRITE && (int)WHORL_FLOW_FRESH == DRIVEN_FRESH &&
                   (int)WHORL_FLOW_PRINT == DRIVEN_PRINT,
               "and the flags");

const char *whorl_flow_message(void)
{
    return failure_message();
}

const char *whorl_flow_warnings(void)
{
    return kept_warnings();
}

void whorl_flow_take_gpu(void)
{
    GATE(NULL);
    int count = 0;
    if (gpu_count(&count) == OK && gpu_for_rank(getenv, count) > 0)
        gpu_take();
}

static Status create(MPI_Comm comm, const Request *request, WhorlFlow **created)
{
    GATE(NULL);
    forget_warnings();
    if (!created)
        return FAIL(BAD_INPUT, "the place for the flow is NULL");
    *created = NULL;
    TRY(check_communicator(comm));
    return driven_open(comm, request, created);
}

WhorlFlowStatus whorl_flow_from_file(MPI_Comm comm, const char *path, const char *const *overrides,
                                     unsigned flags, WhorlFlow **flow)
{
    return (WhorlFlowStatus)create(comm, &(Request){path, NULL, overrides, .flags = flags}, flow);
}

WhorlFlowStatus whorl_flow_from_yaml(MPI_Comm comm, const char *yaml, const char *const *overrides,
                                     unsigned flags, WhorlFlow **flow)
{
    return (WhorlFlowStatus)create(
        comm, &(Request){yaml ? "case" : NULL, yaml, overrides, .flags = flags}, flow);
}

WhorlFlowStatus whorl_flow_close(WhorlFlow *flow)
{
    forget_warnings();
    return (WhorlFlowStatus)driven_close(flow, false);
}

WhorlFlowStatus whorl_flow_abandon(WhorlFlow *flow)
{
    forget_warnings();
    return (WhorlFlowStatus)driven_close(flow, true);
}

WhorlFlowStatus whorl_flow_step(WhorlFlow *flow)
{
    GATE(device_of(flow));
    forget_warnings();
    return (WhorlFlowStatus)(flow ? driven_step(flow) : check_flow(flow));
}

typedef struct {
    WhorlFlow *flow;
    int (*interrupts)(void *context);
    void *context;
    const Gate *gate;
} Callback;

static int after_step(void *context)
{
    const Callback *callback = context;
    driven_show_progress(callback->flow);
    callback->flow->row_is_measured = false;
    if (!callback->interrupts)
        return 0;
    callback->flow->callbacks++;
    const int interrupts = gate_call_back(callback->gate, callback->interrupts, callback->context);
    callback->flow->callbacks--;
    return interrupts;
}

static Goal goal_of(double until, Callback *callback)
{
    return (Goal){
        .until = until, .has_caller = true, .interrupts = after_step, .context = callback};
}

WhorlFlowStatus whorl_flow_advance(WhorlFlow *flow, double until, int (*interrupts)(void *context),
                                   void *context)
{
    GATE(device_of(flow));
    forget_warnings();
    const Goal goal = goal_of(until, &(Callback){flow, interrupts, context, &gate});
    const Status status = flow ? driven_check_until(flow, until) : check_flow(flow);
    return (WhorlFlowStatus)(status == OK ? driven_advance(flow, &goal) : status);
}

WhorlFlowStatus whorl_flow_get(WhorlFlow *flow, const char *formula, void *values)
{
    GATE(device_of(flow));
    forget_warnings();
    return (WhorlFlowStatus)(flow ? fields_get(flow->simulation.flow, formula, values)
                                  : check_flow(flow));
}

static Status set_fields(WhorlFlow *flow, int count, const char *const *names,
                         const void *const *values)
{
    TRY(check_flow(flow));
    TRY(fields_give(flow->simulation.flow, flow_set_fields, count, names, values));
    outputs_forget_state(&flow->simulation.outputs);
    if (*flow->failure) {
        control_restart(flow->simulation.flow);
        TRY(tangents_start(flow->simulation.flow));
    }
    *flow->failure = '\0';
    return driven_share_warnings(flow, driven_share_means(flow));
}

WhorlFlowStatus whorl_flow_set(WhorlFlow *flow, int count, const char *const *names,
                               const void *const *values)
{
    GATE(device_of(flow));
    forget_warnings();
    return (WhorlFlowStatus)set_fields(flow, count, names, values);
}

static Status set_force(WhorlFlow *flow, int count, const char *const *names,
                        const void *const *values)
{
    TRY(check_flow(flow));
    TRY(fields_give(flow->simulation.flow, flow_set_added_force, count, names, values));
    if (count > 0)
        TRY(simulation_note_force(&flow->simulation));
    return driven_share_means(flow);
}

WhorlFlowStatus whorl_flow_set_force(WhorlFlow *flow, int count, const char *const *names,
                                     const void *const *values)
{
    GATE(device_of(flow));
    forget_warnings();
    return (WhorlFlowStatus)set_force(flow, count, names, values);
}

static Status set_parameters(WhorlFlow *flow, int count, const char *const *names,
                             const double *values)
{
    TRY(check_flow(flow));
    TRY(parameters_set(&flow->typed, &flow->simulation, count, names, values));
    series_columns(&flow->settings, &flow->columns);
    return driven_share_warnings(flow, driven_share_means(flow));
}

WhorlFlowStatus whorl_flow_set_parameters(WhorlFlow *flow, int count, const char *const *names,
                                          const double *values)
{
    GATE(device_of(flow));
    forget_warnings();
    return (WhorlFlowStatus)set_parameters(flow, count, names, values);
}

const char *whorl_flow_parameter(const WhorlFlow *flow, int index, double *value)
{
    GATE(NULL);
    const Parameter *parameters = flow->settings.flow.physics.parameters;
    if (index < 0 || index >= MAX_PARAMETERS || !*parameters[index].name)
        return NULL;
    if (value)
        *value = parameters[index].value;
    return parameters[index].name;
}

static Status set_time(WhorlFlow *flow, double time)
{
    TRY(check_flow(flow));
    if (flow->callbacks > 0)
        return FAIL(BAD_INPUT, "the time cannot be set from within an advance");
    if (!is_alike(flow->run.comm, file_path("%a", time).text))
        return FAIL(BAD_INPUT, "the ranks give different times");
    TRY(steer_time(&flow->simulation, time));
    driven_show_progress(flow);
    return driven_share_warnings(flow, driven_share_means(flow));
}

WhorlFlowStatus whorl_flow_set_time(WhorlFlow *flow, double time)
{
    GATE(device_of(flow));
    forget_warnings();
    return (WhorlFlowStatus)set_time(flow, time);
}

WhorlFlowStatus whorl_flow_get_particles(WhorlFlow *flow, const char *family, const char *name,
                                         double *values)
{
    GATE(device_of(flow));
    forget_warnings();
    return (WhorlFlowStatus)(flow ? particles_get(flow->simulation.flow, flow->simulation.particles,
                                                  family, name, values)
                                  : check_flow(flow));
}

WhorlFlowStatus whorl_flow_jvp(WhorlFlow *flow, double until, int count, const char *const *names,
                               const void *const *values, void *const *changes,
                               int (*interrupts)(void *context), void *context)
{
    GATE(device_of(flow));
    forget_warnings();
    const NamedArrays change = {count, names, values};
    const Goal goal = goal_of(until, &(Callback){flow, interrupts, context, &gate});
    return (WhorlFlowStatus)(flow ? derivatives_jvp(flow, &goal, change, changes)
                                  : check_flow(flow));
}

WhorlFlowStatus whorl_flow_vjp(WhorlFlow *flow, double until, double memory, int64_t *pullback,
                               int (*interrupts)(void *context), void *context)
{
    GATE(device_of(flow));
    forget_warnings();
    const Goal goal = goal_of(until, &(Callback){flow, interrupts, context, &gate});
    return (WhorlFlowStatus)(flow ? derivatives_vjp(flow, &goal, memory, pullback)
                                  : check_flow(flow));
}

WhorlFlowStatus whorl_flow_pull_back(WhorlFlow *flow, int64_t pullback, int count,
                                     const char *const *names, const void *const *values,
                                     void *const *fields, void *const *force, double *parameters)
{
    GATE(device_of(flow));
    forget_warnings();
    const NamedArrays gradient = {count, names, values};
    return (WhorlFlowStatus)(flow ? derivatives_pull_back(flow, pullback, gradient, fields, force,
                                                          parameters)
                                  : check_flow(flow));
}

const char *whorl_flow_parameter_fault(const WhorlFlow *flow, int64_t pullback, int index)
{
    GATE(NULL);
    const Tape *tape = derivatives_tape(flow, pullback);
    const bool is_known = tape && index >= 0 && index < MAX_PARAMETERS;
    return is_known && *tape->equations->faults[index] ? tape->equations->faults[index] : NULL;
}

void whorl_flow_forget(WhorlFlow *flow, int64_t pullback)
{
    GATE(NULL);
    Tape *tape = derivatives_tape(flow, pullback);
    if (tape)
        tape->is_dropped = true;
}

static const Family *family_at(const WhorlFlow *flow, int index)
{
    const Particles *particles = flow->simulation.particles;
    return particles && index >= 0 && index < particles->count ? &particles->families[index] : NULL;
}

const char *whorl_flow_family(const WhorlFlow *flow, int index, int64_t range[3])
{
    const Family *family = family_at(flow, index);
    if (family && range)
        memcpy(range, (int64_t[]){family->first, family->count, family->total}, 3 * sizeof *range);
    return family ? family->settings->name : NULL;
}

const char *whorl_flow_family_quantity(const WhorlFlow *flow, int family, int index, int *order)
{
    GATE(NULL);
    static _Thread_local ParticleQuantity quantity;
    if (!family_at(flow, family) ||
        !family_quantity(flow->simulation.flow, family_at(flow, family), index, &quantity))
        return NULL;
    if (order)
        *order = quantity.array.axes - 1;
    return quantity.name;
}

static Status find_mean(WhorlFlow *flow, const char *name, double *value)
{
    TRY(check_flow(flow));
    if (!name || !value)
        return FAIL(BAD_INPUT, "the mean's name, or the place for its value, is NULL");
    if (*flow->failure && flow->simulation.flow->diagnostics.means_step != whorl_flow_steps(flow))
        return FAIL(FAILED, "%s", flow->failure);
    TRY(measure_means(&flow->simulation.outputs));
    const NamedMeans *means = &flow->simulation.flow->diagnostics.means;
    for (int i = 0; i < means->count; i++)
        if (strcmp(means->names[i], name) == 0) {
            *value = means->values[i];
            return OK;
        }
    if (!sample_has(&flow->columns, name, ""))
        return FAIL(BAD_INPUT, "the series has no column %.100s", name);
    if (*flow->failure)
        return FAIL(FAILED, "%s", flow->failure);
    TRY(driven_measure_row(flow));
    *value = flow->row[sample_offset(&flow->columns, name, "")];
    return OK;
}

WhorlFlowStatus whorl_flow_mean(WhorlFlow *flow, const char *name, double *value)
{
    GATE(device_of(flow));
    forget_warnings();
    return (WhorlFlowStatus)find_mean(flow, name, value);
}

const char *whorl_flow_mean_name(const WhorlFlow *flow, int index)
{
    return index >= 0 && index < flow->columns.count ? flow->columns.quantities[index].name : NULL;
}

const char *whorl_flow_field_name(const WhorlFlow *flow, int index)
{
    const Physics *physics = &flow->settings.flow.physics;
    return index >= 0 && index < field_count(physics) ? field_name(physics, index) : NULL;
}

double whorl_flow_time(const WhorlFlow *flow)
{
    return flow->time;
}

double whorl_flow_end(const WhorlFlow *flow)
{
    return flow->settings.time.end;
}

int64_t whorl_flow_steps(const WhorlFlow *flow)
{
    return flow->steps;
}

int whorl_flow_grid(const WhorlFlow *flow, int n[3], double box[3])
{
    const Grid *grid = &flow->settings.flow.grid;
    memcpy(n, grid->n, sizeof grid->n);
    memcpy(box, grid->length, sizeof grid->length);
    return last_axis(grid) + 1;
}

double whorl_flow_position(const WhorlFlow *flow, int axis, int index)
{
    GATE(NULL);
    return axis >= X && axis <= Z ? point_position(&flow->settings.flow.grid, axis, index) : NAN;
}

void whorl_flow_slab(const WhorlFlow *flow, int *x_first, int *x_count)
{
    GATE(NULL);
    const Slab slab = flow_slab(flow->simulation.flow);
    *x_first = slab.first;
    *x_count = slab.count;
}

int whorl_flow_real_bytes(const WhorlFlow *flow)
{
    return (int)real_bytes(flow->settings.flow.precision);
}

int whorl_flow_gpu(const WhorlFlow *flow)
{
    return flow->device.kind == GPU ? flow->device.index : -1;
}

void *whorl_flow_stream(const WhorlFlow *flow)
{
    return flow->device.stream;
}
