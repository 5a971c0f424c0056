#include "start/branch.h"

#include "base/ranks.h"
#include "equations/box.h"
#include "formats/checkpoint.h"
#include "start/account.h"

#include <stdlib.h>
#include <string.h>

static double first_time(const Case *settings, const Input *input)
{
    double time = 0;
    if (settings->initial.time == TIME_KEEP)
        input_number(input, "time", &time);
    return time;
}

/* In a box of other proportions, the modes would not be divergence-free. */
static Status check_box(const Grid *theirs, const Grid *ours, const char *path)
{
    if (theirs->is_2d != ours->is_2d)
        return FAIL(BAD_INPUT, "grid must have %s sides, as that of %s has",
                    theirs->is_2d ? "two" : "three", path);
    const double *box = theirs->length;
    for (int axis = X; axis <= last_axis(ours); axis++) {
        if (fabs(box[axis] - ours->length[axis]) <= 1e-12 * ours->length[axis])
            continue;
        set_failure_message("box must be that of %s, which is [%.17g, %.17g", path, box[X], box[Y]);
        return ours->is_2d ? FAIL(BAD_INPUT, "%s]", failure_message())
                           : FAIL(BAD_INPUT, "%s, %.17g]", failure_message(), box[Z]);
    }
    return OK;
}

Status branch_check(MPI_Comm comm, const Case *settings, const Input *input)
{
    if (!input_has(input, "modes") && input_has(input, "u"))
        return FAIL(BAD_INPUT,
                    "%s is not a checkpoint: it has no /modes, but fields at the grid's points, as "
                    "a snapshot does. Give initial.kind: file",
                    input_path(input));
    Modes stored;
    TRY(checkpoint_modes(comm, input, &stored));
    if (input_has(input, "walls") != settings->flow.grid.has_walls)
        return FAIL(BAD_INPUT, "%s is of a flow %s walls, and a branch cannot change that",
                    input_path(input), input_has(input, "walls") ? "between" : "without");
    TRY(check_box(&stored.grid, &settings->flow.grid, input_path(input)));
    if (!(first_time(settings, input) <= settings->time.end))
        return FAIL(BAD_INPUT, "time.end is %g, but initial.time keeps the time of %s, t = %g",
                    settings->time.end, input_path(input), first_time(settings, input));
    TRY(agree(comm, input_check_attributes(input)));
    return checkpoint_verify(comm, input);
}

/* One row of modes on its way from a file to the device. */
typedef struct {
    Modes stored;
    char *read, *placed; /* on the host: as the file has it, and as the flow does */
    size_t placed_bytes;
} RowBuffers;

/* The checkpoint's place along x for one of the flow's, or -1. Between walls it is a degree. */
static int stored_place(const Modes *stored, const Modes *modes, int place)
{
    if (modes->grid.has_walls)
        return place < stored->count[X] ? place : -1;
    const int mx = number_at(place, modes->count[X]);
    return is_retained(stored, X, mx) ? place_of(mx, stored->count[X]) : -1;
}

/* Mode numbers mean the same on every grid, and so do the values. */
static Status read_row(const Flow *flow, const Input *input, const char *name, int place,
                       RowBuffers *row)
{
    const Modes *modes = &flow->modes;
    const Modes *stored = &row->stored;
    const Array array = modes_array(stored, flow->settings.precision);
    const Index first = place_in(stored, modes, (Index){place, 0, 0});
    const Part part = {.values = row->read, .first = first.i, .count = 1};
    TRY(input_read(input, name, &array, &part));

    const size_t bytes = value_bytes(&array);
    int width = MIN(modes->count[Z], stored->count[Z]);
    while (!is_mode(modes, (Index){place, 0, width - 1}))
        width--;
    memset(row->placed, 0, row->placed_bytes);
    for (int j = 0; j < modes->count[X]; j++) {
        const int from = stored_place(stored, modes, j);
        if (from >= 0)
            memcpy(row->placed + bytes * j * modes->pitch,
                   row->read + bytes * from * stored->count[Z], bytes * width);
    }
    return OK;
}

static Status read_field(Flow *flow, const Input *input, int field, RowBuffers *row)
{
    const Modes *modes = &flow->modes;
    const FilePath name = modes_name(&flow->settings.physics, field);
    char *values = flow_field(flow, flow->state, field);
    TRY(device_zero(flow->device, values, modes->rows.count * row->placed_bytes));
    if (!input_has(input, name.text))
        return OK;
    for (int i = 0; i < modes->rows.count; i++) {
        if (!is_also_in(&row->stored, modes, (Index){i, 0, 0}))
            continue;
        TRY(read_row(flow, input, name.text, i, row));
        TRY(device_copy_now(flow->device, values + i * row->placed_bytes, row->placed,
                            row->placed_bytes));
    }
    return OK;
}

static Status read_state(Flow *flow, const Input *input, const Modes *stored)
{
    const size_t bytes = complex_bytes(flow->settings.precision);
    RowBuffers row = {.stored = *stored,
                      .placed_bytes = bytes * flow->modes.count[X] * flow->modes.pitch};
    row.read = malloc(bytes * row.stored.count[X] * row.stored.count[Z]);
    row.placed = calloc(row.placed_bytes, 1);
    Status status =
        row.read && row.placed ? OK : FAIL(FAILED, "out of host memory for %s", input_path(input));
    for (int field = 0; field < field_count(&flow->settings.physics) && status == OK; field++)
        status = read_field(flow, input, field, &row);
    free(row.placed);
    free(row.read);
    return agree(flow->comm, status);
}

typedef struct {
    const Physics *physics;
    unsigned read;
    NameList ignored;
} StoredFields;

static Status sort_dataset(void *context, const char *name)
{
    StoredFields *fields = context;
    if (strncmp(name, "modes/", strlen("modes/")) != 0)
        return OK;
    const int field = field_named(fields->physics, name + strlen("modes/"));
    if (field >= 0)
        fields->read |= 1U << field;
    else
        list_name(&fields->ignored, name + strlen("modes/"));
    return OK;
}

Status start_from_checkpoint(const Start *start, const Input *input)
{
    Modes stored;
    TRY(checkpoint_modes(start->flow->comm, input, &stored));
    double time = 0;
    input_number(input, "time", &time);
    start->flow->now.time = first_time(start->settings, input);
    const Array points = array_on_grid(&stored.grid, REAL_VALUES, DOUBLE);
    log_line(start->log, "starting at t = %g from %s, a checkpoint of t = %g on %s points",
             start->flow->now.time, input_path(input), time, shape_text(&points).text);
    StoredFields fields = {.physics = &start->settings->flow.physics};
    TRY(agree(start->flow->comm, input_each(input, sort_dataset, &fields)));
    say_fields(start, fields.read, &fields.ignored);
    return read_state(start->flow, input, &stored);
}
