#include "io/checkpoint.h"

#include "base/ranks.h"
#include "io/files.h"
#include "io/output.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const Array GRID_ARRAY = {INTEGER_VALUES, DOUBLE, 1, {3}};
static const Array BOX_ARRAY = {REAL_VALUES, DOUBLE, 1, {3}};

void carry_array(Cargo *cargo, const char *name, Array array, void *values)
{
    assert(cargo->count < MAX_CARRIED);
    Carried *item = &cargo->items[cargo->count++];
    *item = (Carried){.array = array, .values = values};
    snprintf(item->name, sizeof item->name, "%.*s", (int)sizeof item->name - 1, name);
}

void carry_real(Cargo *cargo, const char *name, double *value)
{
    carry_array(cargo, name, (Array){.kind = REAL_VALUES}, value);
}

void carry_integer(Cargo *cargo, const char *name, int64_t *value)
{
    carry_array(cargo, name, (Array){.kind = INTEGER_VALUES}, value);
}

static FilePath modes_name(const Physics *physics, int field)
{
    return file_path("modes/%s", field_name(physics, field));
}

/* As in memory, less the padding. */
static Array modes_array(const Modes *modes, Precision precision)
{
    const int *count = modes->count;
    return (Array){COMPLEX_VALUES, precision, 3, {count[Y], count[X], count[Z]}};
}

void carry_modes(Cargo *cargo, const char *name, const Flow *flow, const Modes *modes, void *fields,
                 int field)
{
    const Array array = modes_array(modes, flow->settings.precision);
    carry_array(cargo, name, array, NULL);
    cargo->items[cargo->count - 1].rows =
        (Part){.device = flow->device,
               .values = (char *)fields + field * modes_per_field(modes) * value_bytes(&array),
               .first = modes->rows.first,
               .count = modes->rows.count,
               .pitch = modes->pitch};
}

static Status write_carried(Output *output, const Carried *item)
{
    if (!item->rows.device)
        return output_whole(output, item->name, &item->array, item->values);
    TRY(output_define(output, item->name, &item->array));
    return output_write(output, item->name, item->array.precision, &item->rows);
}

double checkpoint_bytes(const FlowSettings *settings)
{
    const Modes modes = modes_of(&settings->grid, settings->precision, 1, 0);
    const Array array = modes_array(&modes, settings->precision);
    return (double)(array_values(&array) * value_bytes(&array)) * field_count(&settings->physics);
}

static Status write_contents(Output *output, const Flow *flow, const Cargo *cargo)
{
    const FlowSettings *settings = &flow->settings;
    const int *n = settings->grid.n;
    TRY(output_number(output, "time", flow->time));
    TRY(output_whole(output, "grid", &GRID_ARRAY, (int64_t[]){n[X], n[Y], n[Z]}));
    TRY(output_whole(output, "box", &BOX_ARRAY, settings->grid.length));
    Cargo all = *cargo;
    for (int field = 0; field < field_count(&settings->physics); field++)
        carry_modes(&all, modes_name(&settings->physics, field).text, flow, &flow->modes,
                    flow->state, field);
    for (int i = 0; i < all.count; i++)
        TRY(write_carried(output, &all.items[i]));
    return output_require_finite(output);
}

Status checkpoint_write(const Flow *flow, const Cargo *cargo, const char *case_text,
                        const char *path, const char *previous)
{
    Output *output = NULL;
    Status status = output_create(flow->comm, path, "checkpoint", case_text, &output);
    if (status == OK)
        status = write_contents(output, flow, cargo);
    return output_close(output, status, previous);
}

static Status read_whole(const Input *input, const char *name, const Array *array, void *values)
{
    const Part all = whole_array(array, values);
    return input_read(input, name, array, &all);
}

static Status read_grid(const Input *input, Grid *grid)
{
    if (!input_has(input, "modes"))
        return FAIL(BAD_INPUT, "%s is damaged, or is not a checkpoint: it has no /modes",
                    input_path(input));
    int64_t n[3] = {0};
    TRY(read_whole(input, "grid", &GRID_ARRAY, n));
    for (int axis = X; axis <= Z; axis++) {
        if (n[axis] < 1 || n[axis] > MAX_SIDE)
            return FAIL(BAD_INPUT, "%s: /grid is out of range", input_path(input));
        grid->n[axis] = (int)n[axis];
    }
    return read_whole(input, "box", &BOX_ARRAY, grid->length);
}

Status checkpoint_grid(MPI_Comm comm, const Input *input, Grid *grid)
{
    return agree(comm, read_grid(input, grid));
}

typedef struct {
    MPI_Comm comm;
    const Input *input;
    Array modes;
} Verifier;

static Status verify_dataset(void *context, const char *name)
{
    const Verifier *verifier = context;
    Scan scan;
    if (strncmp(name, "modes/", strlen("modes/")) == 0)
        TRY(input_matches(verifier->input, name, &verifier->modes, &scan.array));
    TRY(input_scan(verifier->comm, verifier->input, name, &scan));
    if (!scan.checksum_matches || scan.not_finite > 0)
        return FAIL(BAD_INPUT, "%s is damaged: /%s %s", input_path(verifier->input), name,
                    scan.checksum_matches ? "is not finite" : "does not match its checksum");
    return OK;
}

Status checkpoint_verify(MPI_Comm comm, const Input *input)
{
    static const char *const REQUIRED[] = {"modes/u", "modes/v", "modes/w", "time", "steps"};
    Grid grid = {0};
    TRY(checkpoint_grid(comm, input, &grid));
    const Modes modes = modes_of(&grid, DOUBLE, 1, 0);
    Verifier verifier = {comm, input, modes_array(&modes, DOUBLE)};
    Array array;
    for (int i = 0; i < COUNT_OF(REQUIRED); i++)
        TRY(agree(comm, input_array(input, REQUIRED[i], &array)));
    return agree(comm, input_each(input, verify_dataset, &verifier));
}

/* One row of modes on its way from a file to the device. */
typedef struct {
    Modes stored;
    char *read, *placed; /* on the host: as the file has it, and as the flow does */
    size_t placed_bytes;
} Row;

/* Mode numbers mean the same on every grid, and so do the values. */
static Status read_row(const Flow *flow, const Input *input, const char *name, int my, Row *row)
{
    const Modes *modes = &flow->modes;
    const Modes *stored = &row->stored;
    const Array array = modes_array(stored, flow->settings.precision);
    const Part part = {.values = row->read, .first = row_of(stored, my), .count = 1};
    TRY(input_read(input, name, &array, &part));

    const size_t bytes = value_bytes(&array);
    const int cut = MIN(modes->cut[X], stored->cut[X]);
    for (int mx = -cut; mx <= cut; mx++)
        memcpy(row->placed + bytes * place_of(mx, modes->count[X]) * modes->pitch,
               row->read + bytes * place_of(mx, stored->count[X]) * stored->count[Z],
               bytes * MIN(modes->count[Z], stored->count[Z]));
    return OK;
}

static Status read_field(Flow *flow, const Input *input, int field, Row *row)
{
    const Modes *modes = &flow->modes;
    const FilePath name = modes_name(&flow->settings.physics, field);
    char *values = flow_field(flow, flow->state, field);
    TRY(device_zero(flow->device, values, modes->rows.count * row->placed_bytes));
    if (!input_has(input, name.text))
        return OK;
    for (int i = 0; i < modes->rows.count; i++) {
        const int my = number_in_row(modes, modes->rows.first + i);
        if (!is_retained(&row->stored, Y, my))
            continue;
        TRY(read_row(flow, input, name.text, my, row));
        TRY(device_copy_now(flow->device, values + i * row->placed_bytes, row->placed,
                            row->placed_bytes));
    }
    return OK;
}

Status checkpoint_read_state(Flow *flow, const Input *input)
{
    Grid grid = {0};
    TRY(checkpoint_grid(flow->comm, input, &grid));
    const size_t bytes = complex_bytes(flow->settings.precision);
    Row row = {.stored = modes_of(&grid, flow->settings.precision, 1, 0),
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

Status checkpoint_read_cargo(MPI_Comm comm, const Input *input, const Cargo *cargo)
{
    Status status = OK;
    for (int i = 0; i < cargo->count && status == OK; i++) {
        const Carried *item = &cargo->items[i];
        if (input_has(input, item->name))
            status = item->rows.device ? input_read(input, item->name, &item->array, &item->rows)
                                       : read_whole(input, item->name, &item->array, item->values);
    }
    return agree(comm, status);
}
