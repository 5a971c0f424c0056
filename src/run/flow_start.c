/* The state at t = 0, as `initial` gives it. */
#include "base/ranks.h"
#include "flow/start.h"
#include "run/flow_run.h"

enum { VELOCITY_FIELDS = 3 };

static Array field_array(const FlowSettings *settings)
{
    return array_on_grid(&settings->grid, REAL_VALUES, settings->precision);
}

static Status check_fields(const Run *run, const Input *input)
{
    const FlowSettings *settings = &run->settings->flow;
    const Array array = field_array(settings);
    if (!input_has(input, "u") && input_has(input, "modes"))
        return FAIL(BAD_INPUT, "%s has no dataset /u, but modes: give initial.kind: checkpoint",
                    input_path(input));
    for (int field = 0; field < field_count(&settings->physics); field++) {
        const char *name = field_name(&settings->physics, field);
        if (field < VELOCITY_FIELDS || input_has(input, name))
            TRY(input_validate(run->comm, input, name, &array));
    }
    return OK;
}

/* In a box of other proportions, the modes would not be divergence-free. */
static Status check_checkpoint(const Run *run, const Input *input)
{
    Grid grid;
    TRY(checkpoint_grid(run->comm, input, &grid));
    const double *theirs = grid.length;
    const double *ours = run->settings->flow.grid.length;
    for (int axis = X; axis <= Z; axis++)
        if (!(fabs(theirs[axis] - ours[axis]) <= 1e-12 * ours[axis]))
            return FAIL(BAD_INPUT, "box must be that of %s, which is [%.17g, %.17g, %.17g]",
                        input_path(input), theirs[X], theirs[Y], theirs[Z]);
    return checkpoint_verify(run->comm, input);
}

Status start_check(const Run *run)
{
    const InitialKind kind = run->settings->initial.kind;
    if (kind == INITIAL_SPECTRUM)
        return spectrum_check(run);
    if (kind != INITIAL_FILE && kind != INITIAL_CHECKPOINT)
        return OK;
    Input *input = NULL;
    Status status = agree(run->comm, input_open(run->settings->initial.path, &input));
    if (status == OK)
        status = (kind == INITIAL_FILE ? check_fields : check_checkpoint)(run, input);
    input_close(input);
    return status;
}

typedef struct {
    const Flow *flow;
    const Input *input;
} Source;

static Status read_planes(void *context, int field, Slab planes, void *values)
{
    const Source *source = context;
    const Flow *flow = source->flow;
    const char *name = field_name(&flow->settings.physics, field);
    const Array array = field_array(&flow->settings);
    if (!input_has(source->input, name))
        return device_zero(flow->device, values,
                           planes.count * array.n[Y] * array.n[Z] * value_bytes(&array));
    const Part part = {
        .device = flow->device, .values = values, .first = planes.first, .count = planes.count};
    return input_read(source->input, name, &array, &part);
}

static void say_removed(FlowRun *run, const char *field, const Removed *removed)
{
    run_say(run->run,
            "removed from the %s field: %.3g%% of its energy in modes that are not retained, and "
            "%.3g%% as divergence",
            field, 100 * removed->unresolved, 100 * removed->divergent);
    report_number(run->report, file_path("%s_unresolved", field).text, removed->unresolved);
    report_number(run->report, file_path("%s_divergent", field).text, removed->divergent);
}

static Status start_from_fields(FlowRun *run, const Input *input)
{
    run_say(run->run, "starting at t = 0 from %s", input_path(input));
    Source source = {run->flow, input};
    Removed removed[2];
    TRY(flow_start_from(run->flow, read_planes, &source, removed));
    say_removed(run, "velocity", &removed[0]);
    if (run->settings->flow.physics.magnetic.present)
        say_removed(run, "magnetic", &removed[1]);
    return OK;
}

static Status start_from_checkpoint(FlowRun *run, const Input *input)
{
    Grid grid;
    TRY(checkpoint_grid(run->run->comm, input, &grid));
    double time = 0;
    input_number(input, "time", &time);
    run_say(run->run, "starting at t = 0 from %s, a checkpoint of t = %g on %d x %d x %d points",
            input_path(input), time, grid.n[X], grid.n[Y], grid.n[Z]);
    return checkpoint_read_state(run->flow, input);
}

static Status start_from_path(FlowRun *run, Status (*start)(FlowRun *run, const Input *input))
{
    Input *input = NULL;
    Status status = agree(run->run->comm, input_open(run->settings->initial.path, &input));
    if (status == OK)
        status = start(run, input);
    input_close(input);
    return status;
}

static Status start_fields(FlowRun *run)
{
    switch (run->settings->initial.kind) {
    case INITIAL_TAYLOR_GREEN:
        return flow_start_named(run->flow, TAYLOR_GREEN);
    case INITIAL_ABC:
        return flow_start_named(run->flow, ABC);
    case INITIAL_ORSZAG_TANG:
        return flow_start_named(run->flow, ORSZAG_TANG);
    case INITIAL_SPECTRUM:
        return start_from_spectrum(run);
    case INITIAL_FILE:
        return start_from_path(run, start_from_fields);
    case INITIAL_CHECKPOINT:
        return start_from_path(run, start_from_checkpoint);
    default:
        return FAIL(BAD_INPUT, "initial.kind: a flow cannot start from that");
    }
}

Status start_flow(FlowRun *run)
{
    TRY(start_fields(run));
    TRY(seed_magnetic_field(run));
    return forcing_start(run->flow);
}
