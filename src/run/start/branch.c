#include "run/start/branch.h"

#include "io/formats/checkpoint.h"
#include "platform/base/ranks.h"
#include "run/start/summary.h"
#include "spectral/modes/box.h"
#include "spectral/modes/sphere.h"

#include <string.h>

double branch_time(const Case *settings, const Input *input)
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
    if (!input_has(input, "modes") && input_has(input, field_name(&settings->flow.physics, 0)))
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
    if (!(branch_time(settings, input) <= settings->time.end))
        return FAIL(BAD_INPUT, "time.end is %g, but initial.time keeps the time of %s, t = %g",
                    settings->time.end, input_path(input), branch_time(settings, input));
    return checkpoint_verify(comm, input);
}

/* One row of modes on its way from a file to the device. */
typedef struct {
    const Input *input;
    Modes stored;
    size_t value_bytes;
    char *read, *placed; /* on the host: as the file has it, and as the flow does */
    int64_t *read_tiles, *placed_tiles;
} RowBuffers;

/* The checkpoint's place along x for one of the flow's, or -1. Between walls it is a degree. */
static int stored_place(const Modes *stored, const Modes *modes, int place)
{
    if (modes->grid.has_walls)
        return place < stored->count[X] ? place : -1;
    const int mx = number_at(place, modes->count[X]);
    return is_retained(stored, X, mx) ? place_of(mx, stored->count[X]) : -1;
}

/* Mode numbers mean the same on every grid and under both rules, and so do the values. */
static void copy_shared_modes(const Modes *theirs, const Modes *ours, const RowBuffers *row)
{
    for (Index at = {0, 0, 0}; at.j < ours->count[X]; at.j++) {
        Index from = {0, stored_place(theirs, ours, (int)at.j), 0};
        for (at.k = 0; from.j >= 0 && at.k < MIN(ours->count[Z], theirs->count[Z]); at.k++) {
            from.k = at.k;
            if (is_mode(ours, at) && is_mode(theirs, from))
                memcpy(row->placed + row->value_bytes * retained_offset(ours, at),
                       row->read + row->value_bytes * retained_offset(theirs, from),
                       row->value_bytes);
        }
    }
}

static Status read_field(Flow *flow, int field, const RowBuffers *row)
{
    const Modes *modes = &flow->modes;
    const FilePath name = modes_name(&flow->settings.physics, field);
    const Array array = modes_array(&row->stored, flow->settings.precision);
    char *values = flow_field(flow, flow->state, field);
    TRY(device_zero(flow->device, values, modes_per_field(modes) * row->value_bytes));
    for (int i = 0; i < modes->rows.count && input_has(row->input, name.text); i++) {
        const Modes ours = modes_of_row(modes, modes->rows.first + i, row->placed_tiles);
        const size_t bytes = (modes_per_field(&ours) - ours.is_packed * TILE) * row->value_bytes;
        if (is_also_in(&row->stored, modes, (Index){i, 0, 0})) {
            const int from = (int)place_in(&row->stored, modes, (Index){i, 0, 0}).i;
            const Part part = stored_rows(&row->stored, (Slab){from, 1}, row->read);
            Modes theirs = modes_of_row(&row->stored, from, row->read_tiles);
            if (!theirs.is_packed)
                theirs.pitch = theirs.count[Z]; /* a file has no padding */
            TRY(input_read(row->input, name.text, &array, &part));
            memset(row->placed, 0, bytes);
            copy_shared_modes(&theirs, &ours, row);
            TRY(device_copy_now(flow->device, values, row->placed, bytes));
        }
        values += bytes;
    }
    return OK;
}

static Status read_state(Flow *flow, const Input *input, const Modes *stored)
{
    const Modes *modes = &flow->modes;
    const size_t bytes = complex_bytes(flow->settings.precision);
    Pool pool = {.device = flow->device};
    RowBuffers row = {.input = input, .stored = *stored, .value_bytes = bytes};
    row.read = pool_take_host(&pool, bytes * stored->count[X] * stored->pitch);
    row.placed = pool_take_host(&pool, bytes * modes->count[X] * modes->pitch);
    row.read_tiles = pool_take_host(&pool, stored->pitch / TILE * sizeof(int64_t));
    row.placed_tiles = pool_take_host(&pool, modes->pitch / TILE * sizeof(int64_t));
    Status status = pool.status;
    for (int field = 0; field < field_count(&flow->settings.physics) && status == OK; field++)
        status = read_field(flow, field, &row);
    pool_release(&pool);
    return agree(flow->comm, status);
}

typedef struct {
    const Input *input;
    const Physics *physics;
    unsigned read;
    NameList ignored;
} StoredFields;

static Status sort_dataset(void *context, const char *name)
{
    StoredFields *fields = context;
    if (strncmp(name, "modes/", strlen("modes/")) != 0 || input_is_scale(fields->input, name))
        return OK;
    const int field = field_named(fields->physics, name + strlen("modes/"));
    if (field >= 0)
        fields->read |= 1U << field;
    else
        list_name(&fields->ignored, name + strlen("modes/"));
    return OK;
}

Status start_from_checkpoint(const Start *start, const Input *input, unsigned *read)
{
    Modes stored;
    TRY(checkpoint_modes(start->flow->comm, input, &stored));
    double time = 0;
    input_number(input, "time", &time);
    start->flow->now.time = branch_time(start->settings, input);
    const Array points = array_on_grid(&stored.grid, REAL_VALUES, DOUBLE);
    log_line(start->log, "starting at t = %g from %s, a checkpoint of t = %g on %s points",
             start->flow->now.time, input_path(input), time, shape_text(&points).text);
    StoredFields fields = {.input = input, .physics = &start->settings->flow.physics};
    TRY(agree(start->flow->comm, input_each(input, sort_dataset, &fields)));
    say_fields(start, fields.read, &fields.ignored);
    *read = fields.read;
    return read_state(start->flow, input, &stored);
}
