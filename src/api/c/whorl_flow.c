/* The public face of simulation.h, which checks what callers give it. */
#include "api/c/whorl_flow.h"

#include "api/c/fields.h"
#include "api/c/parameters.h"
#include "api/c/particles.h"
#include "api/c/steering.h"
#include "io/hdf/hdf.h"
#include "platform/base/gate.h"
#include "platform/base/gpu_choice.h"
#include "platform/base/points.h"
#include "platform/base/ranks.h"
#include "platform/base/timed_barrier.h"
#include "run/output/checkpoints.h"
#include "run/output/outputs.h"
#include "run/output/pending.h"
#include "run/output/records.h"
#include "run/output/schedule.h"
#include "run/output/series.h"
#include "run/problem/problem.h"
#include "run/simulation/simulation.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

_Static_assert((int)WHORL_FLOW_FAILED == FAILED && (int)WHORL_FLOW_BAD_INPUT == BAD_INPUT &&
                   (int)WHORL_FLOW_INTERRUPTED == STOPPED,
               "the public statuses are cast from the inner ones");

struct WhorlFlow {
    MPI_Comm spare; /* for timed_barrier */
    TypedCase typed;
    Case settings;
    Device device;
    AvailableMemory available;
    GpuLog gpu_log;
    FilePath directory; /* absolute */
    Run run;
    Simulation simulation;
    Sample columns;          /* of the series */
    ColumnFormulas formulas; /* of output.means and output.extremes */
    double row[MAX_COLUMNS]; /* has their values, if it is measured */
    bool row_is_measured;
    char failure[MESSAGE_SIZE]; /* of the last steps, or empty */
    int callbacks;              /* of the caller's, that have not returned */
    _Atomic double time;        /* these two are read outside the gate */
    _Atomic int64_t steps;
};

typedef struct {
    const char *name, *yaml; /* without the text, the name is a path */
    const char *const *overrides;
    unsigned flags;
} Request;

const char *whorl_flow_message(void)
{
    return failure_message();
}

const char *whorl_flow_warnings(void)
{
    return kept_warnings();
}

/* Rank 0's stand for all, as in a run's output. After a failure the other ranks may not come. */
static Status share_warnings(const WhorlFlow *flow, Status status)
{
    if (status == FAILED)
        return status;
    int size = (int)strlen(kept_warnings()) + 1;
    MPI_Bcast(&size, 1, MPI_INT, 0, flow->run.comm);
    MPI_Bcast(kept_warnings(), size, MPI_CHAR, 0, flow->run.comm);
    return status;
}

static void forget_warnings(void)
{
    *kept_warnings() = '\0';
}

static const Device *device_of(const WhorlFlow *flow)
{
    return flow ? &flow->device : NULL;
}

static void show_progress(WhorlFlow *flow)
{
    flow->time = flow->simulation.flow->now.time;
    flow->steps = flow->simulation.flow->now.steps;
}

void whorl_flow_take_gpu(void)
{
    GATE(NULL);
    int count = 0;
    if (gpu_count(&count) == OK && gpu_for_rank(getenv, count) > 0)
        gpu_take();
}

static Status read_case(const Request *request, WhorlFlow *flow)
{
    if (!request->name)
        return FAIL(BAD_INPUT, "the case is NULL");
    if (request->flags > (WHORL_FLOW_WRITE | WHORL_FLOW_FRESH | WHORL_FLOW_PRINT))
        return FAIL(BAD_INPUT, "the flags %#x hold an unknown one", request->flags);
    Overrides overrides = {.words = (char *const *)request->overrides};
    while (overrides.words && overrides.words[overrides.count])
        overrides.count++;
    const Case *settings = &flow->settings;
    TRY(typed_case_open(request->name, request->yaml, overrides, &flow->typed, &flow->settings));
    return is_simulation(settings) ? OK : FAIL(BAD_INPUT, "problem must be flow or equations");
}

static Status check_alike(MPI_Comm comm, const Case *settings, unsigned flags)
{
    char *text = NULL;
    TRY(agree(comm, case_to_yaml(settings, &text)));
    const bool is_same = is_alike(comm, text) &&
                         is_alike(comm, file_path("%u", flags & ~(unsigned)WHORL_FLOW_PRINT).text);
    free(text);
    return is_same ? OK : FAIL(BAD_INPUT, "the case, or a flag, differs from rank to rank");
}

static Status open_device(MPI_Comm comm, DeviceChoice choice, Device *device)
{
    int count = 0;
    const bool has_gpus = choice != DEVICE_CPU && agree(comm, gpu_count(&count)) == OK;
    if (!has_gpus &&
        (choice == DEVICE_GPU || (choice == DEVICE_AUTO && blames_driver(failure_message()))))
        return FAIL(BAD_INPUT, "device is %s, but there is %s", case_word("device", choice),
                    failure_message());
    return agree(comm, device_open(has_gpus ? GPU : CPU, device));
}

static Status measure_row(WhorlFlow *flow)
{
    TRY(measure_means(&flow->simulation.outputs));
    if (!flow->row_is_measured)
        TRY(columns_measure(&flow->formulas, flow->simulation.flow,
                            &flow->settings.output.quantities, &flow->columns, flow->row));
    flow->row_is_measured = true;
    return OK;
}

/* After a change. Several ranks measure at once, so that one of them can read the means alone. One
 * can wait until it is asked. */
static Status share_means(WhorlFlow *flow)
{
    flow->row_is_measured = false;
    return rank_count(flow->run.comm) > 1 && !*flow->failure ? measure_row(flow) : OK;
}

/* The caller may change its working directory. The case's input paths are absolute already. */
static Status fix_directory(WhorlFlow *flow)
{
    const char *given = flow->settings.output.directory;
    FilePath here = {""};
    if (*given != '/' && !flow->run.writes_nothing && !getcwd(here.text, sizeof here.text))
        return FAIL(BAD_INPUT, "output.directory: no working directory: %s", strerror(errno));
    flow->directory = file_path("%s%s%s", here.text, *here.text ? "/" : "", given);
    flow->run.directory = flow->directory.text;
    return OK;
}

static Status prepare(WhorlFlow *flow, const Request *request)
{
    MPI_Comm comm = flow->run.comm;
    TRY(agree(comm, read_case(request, flow)));
    TRY(check_alike(comm, &flow->settings, request->flags));
    TRY(typed_case_follow(&flow->typed, &flow->run));
    TRY(agree(comm, fix_directory(flow)));
    TRY(open_device(comm, flow->settings.device, &flow->device));
    TRY(memory_measure(comm, &flow->device, &flow->available));
    hdf_silence();
    TRY(run_check(&flow->run));
    TRY(simulation_begin(&flow->run, &flow->simulation));
    TRY(parameters_resume(&flow->typed, &flow->simulation));
    show_progress(flow);
    series_columns(&flow->settings, &flow->columns);
    return share_means(flow);
}

static void release(WhorlFlow *flow)
{
    gpu_log_stop(&flow->gpu_log);
    simulation_release(&flow->simulation);
    typed_case_release(&flow->typed);
    device_close(&flow->device);
    MPI_Comm_free(&flow->spare);
    MPI_Comm_free(&flow->run.comm);
    free(flow);
}

static Status create(MPI_Comm comm, const Request *request, WhorlFlow **created)
{
    GATE(NULL);
    forget_warnings();
    if (!created)
        return FAIL(BAD_INPUT, "the place for the flow is NULL");
    *created = NULL;
    TRY(check_communicator(comm));
    WhorlFlow *flow = calloc(1, sizeof *flow);
    Status status = agree(comm, flow ? OK : FAIL(FAILED, "out of host memory"));
    if (!flow || status != OK) {
        free(flow);
        return status;
    }
    flow->run = (Run){.device = &flow->device,
                      .available = &flow->available,
                      .settings = &flow->settings,
                      .fresh = request->flags & WHORL_FLOW_FRESH,
                      .quiet = !(request->flags & WHORL_FLOW_PRINT),
                      .writes_nothing = !(request->flags & WHORL_FLOW_WRITE),
                      .gpu_log = &flow->gpu_log};
    MPI_Comm_dup(comm, &flow->run.comm);
    MPI_Comm_dup(comm, &flow->spare);
    status = share_warnings(flow, prepare(flow, request));
    if (status == OK)
        *created = flow;
    else
        release(flow);
    return status;
}

WhorlFlowStatus whorl_flow_from_file(MPI_Comm comm, const char *path, const char *const *overrides,
                                     unsigned flags, WhorlFlow **flow)
{
    return (WhorlFlowStatus)create(comm, &(Request){path, NULL, overrides, flags}, flow);
}

WhorlFlowStatus whorl_flow_from_yaml(MPI_Comm comm, const char *yaml, const char *const *overrides,
                                     unsigned flags, WhorlFlow **flow)
{
    return (WhorlFlowStatus)create(comm, &(Request){yaml ? "case" : NULL, yaml, overrides, flags},
                                   flow);
}

/* The outcome of a launch that ends here. */
static Status last_outputs(WhorlFlow *flow)
{
    Outputs *outputs = &flow->simulation.outputs;
    if (*flow->failure)
        return FAIL(FAILED, "%s", flow->failure);
    TRY(outputs_write_due(outputs));
    const bool finished = whorl_flow_time(flow) >= flow->settings.time.end;
    if (!finished || flow->settings.output.checkpoint_every != NEVER)
        TRY(save_checkpoint(outputs));
    TRY(publish_pending(outputs));
    TRY(sync_records(outputs));
    return finished ? OK : FAIL(STOPPED, "closed at t = %g", whorl_flow_time(flow));
}

/* A failure that a step has returned is not returned again. */
static Status close_flow(WhorlFlow *flow, bool may_be_alone)
{
    forget_warnings();
    if (!flow)
        return OK;
    GATE(&flow->device);
    if (flow->callbacks > 0)
        return FAIL(BAD_INPUT, "the flow cannot be closed from within its advance");
    const Status mine = may_be_alone || *flow->failure ? FAILED : OK;
    Status status = OK;
    if (!flow->run.writes_nothing && !timed_barrier(flow->spare, mine))
        status =
            FAIL(FAILED, "the other ranks did not close the flow, so it has no last checkpoint");
    else if (!flow->run.writes_nothing)
        status = share_warnings(flow, simulation_conclude(&flow->simulation, last_outputs(flow)));
    const bool is_news = status != STOPPED && !*flow->failure;
    release(flow);
    return is_news ? status : OK;
}

WhorlFlowStatus whorl_flow_close(WhorlFlow *flow)
{
    return (WhorlFlowStatus)close_flow(flow, false);
}

WhorlFlowStatus whorl_flow_abandon(WhorlFlow *flow)
{
    return (WhorlFlowStatus)close_flow(flow, true);
}

static Status check_flow(const WhorlFlow *flow)
{
    return flow ? OK : FAIL(BAD_INPUT, "the flow is NULL");
}

static Status advance(WhorlFlow *flow, const Goal *goal)
{
    Simulation *simulation = &flow->simulation;
    simulation->outputs.writer_failed = false;
    simulation->flow->force.added_follows_steps = goal->one_step;
    Status status = advance_flow(&simulation->loop, goal);
    if (has_pending(&simulation->outputs) && timed_barrier(flow->spare, status))
        rescue_pending(&simulation->outputs);
    flow->row_is_measured = false;
    show_progress(flow);
    *flow->failure = '\0';
    if (status == OK || status == STOPPED) {
        Status measured = goal->one_step ? OK : measure_means(&simulation->outputs);
        measured = measured == OK ? share_means(flow) : measured;
        status = measured == OK ? status : measured;
    }
    snprintf(flow->failure, sizeof flow->failure, "%s", status == FAILED ? failure_message() : "");
    return share_warnings(flow, status);
}

/* Past time.end nothing else need bound the step of a flow at rest. */
static Status step(WhorlFlow *flow)
{
    TRY(check_flow(flow));
    const double time = whorl_flow_time(flow);
    const bool is_bounded = time < flow->settings.time.end || flow->settings.flow.step > 0;
    const double until = is_bounded ? HUGE_VAL : 2 * time + 1;
    return advance(flow, &(Goal){.until = until, .one_step = true, .has_caller = true});
}

WhorlFlowStatus whorl_flow_step(WhorlFlow *flow)
{
    GATE(device_of(flow));
    forget_warnings();
    return (WhorlFlowStatus)step(flow);
}

static Status check_until(const WhorlFlow *flow, double until)
{
    TRY(check_flow(flow));
    MPI_Comm comm = flow->run.comm;
    const double time = whorl_flow_time(flow);
    double first = until;
    MPI_Bcast(&first, 1, MPI_DOUBLE, 0, comm);
    Status status = OK;
    if (!isfinite(until) || (until < time && !same_time(until, time)))
        status = FAIL(BAD_INPUT, "until is %g, but must be finite, and the flow is at t = %g",
                      until, time);
    else if (until != first)
        status = FAIL(BAD_INPUT, "until on rank %d differs from rank 0's", rank_of(comm));
    return agree(comm, status);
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
    show_progress(callback->flow);
    callback->flow->row_is_measured = false;
    if (!callback->interrupts)
        return 0;
    callback->flow->callbacks++;
    const int interrupts = gate_call_back(callback->gate, callback->interrupts, callback->context);
    callback->flow->callbacks--;
    return interrupts;
}

WhorlFlowStatus whorl_flow_advance(WhorlFlow *flow, double until, int (*interrupts)(void *context),
                                   void *context)
{
    GATE(device_of(flow));
    forget_warnings();
    Callback callback = {flow, interrupts, context, &gate};
    const Goal goal = {
        .until = until, .has_caller = true, .interrupts = after_step, .context = &callback};
    const Status status = check_until(flow, until);
    return (WhorlFlowStatus)(status == OK ? advance(flow, &goal) : status);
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
    *flow->failure = '\0';
    return share_warnings(flow, share_means(flow));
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
    return share_means(flow);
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
    return share_warnings(flow, share_means(flow));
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
    show_progress(flow);
    return share_warnings(flow, share_means(flow));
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
    TRY(measure_row(flow));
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
