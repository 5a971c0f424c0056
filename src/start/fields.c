#include "start/fields.h"

#include "base/files.h"
#include "flow/start.h"

enum { VELOCITY_FIELDS = 3 };

static Array field_array(const FlowSettings *settings)
{
    return array_on_grid(&settings->grid, REAL_VALUES, settings->precision);
}

Status fields_check(MPI_Comm comm, const Case *settings, const Input *input)
{
    const Physics *physics = &settings->flow.physics;
    const Array array = field_array(&settings->flow);
    if (!input_has(input, "u") && input_has(input, "modes"))
        return FAIL(BAD_INPUT, "%s has no dataset /u, but modes: give initial.kind: checkpoint",
                    input_path(input));
    for (int field = 0; field < field_count(physics); field++) {
        const char *name = field_name(physics, field);
        if (field < VELOCITY_FIELDS || input_has(input, name))
            TRY(input_validate(comm, input, name, &array));
    }
    return OK;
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

static void say_removed(const Start *start, const char *field, const Removed *removed)
{
    log_line(start->log,
             "removed from the %s field: %.3g%% of its energy in modes that are not retained, and "
             "%.3g%% as divergence",
             field, 100 * removed->unresolved, 100 * removed->divergent);
    report_number(start->report, file_path("%s_unresolved", field).text, removed->unresolved);
    report_number(start->report, file_path("%s_divergent", field).text, removed->divergent);
}

Status start_from_fields(const Start *start, const Input *input)
{
    log_line(start->log, "starting at t = 0 from %s", input_path(input));
    Source source = {start->flow, input};
    Removed removed[2];
    TRY(flow_start_from(start->flow, read_planes, &source, removed));
    say_removed(start, "velocity", &removed[0]);
    if (start->settings->flow.physics.magnetic.present)
        say_removed(start, "magnetic", &removed[1]);
    return OK;
}
