#include "formats/checkpoint.h"

#include "base/files.h"
#include "base/ranks.h"
#include "hdf/output.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

static const Array GRID_ARRAY = {INTEGER_VALUES, DOUBLE, 1, {3}};
static const Array BOX_ARRAY = {REAL_VALUES, DOUBLE, 1, {3}};

void contents_add_array(CheckpointContents *contents, const char *name, Array array, void *values)
{
    assert(contents->count < MAX_CHECKPOINT_ITEMS);
    CheckpointItem *item = &contents->items[contents->count++];
    *item = (CheckpointItem){.array = array, .values = values};
    snprintf(item->name, sizeof item->name, "%.*s", (int)sizeof item->name - 1, name);
}

void contents_add_real(CheckpointContents *contents, const char *name, double *value)
{
    contents_add_array(contents, name, (Array){.kind = REAL_VALUES}, value);
}

void contents_add_integer(CheckpointContents *contents, const char *name, int64_t *value)
{
    contents_add_array(contents, name, (Array){.kind = INTEGER_VALUES}, value);
}

void contents_begin(CheckpointContents *contents, const Modes *modes, FlowTime *now)
{
    contents->modes = modes;
    contents->now = now;
    contents->count = 0;
    contents_add_real(contents, "time", &now->time);
    contents_add_integer(contents, "steps", &now->steps);
    contents_add_real(contents, "last_step", &now->last_step);
    contents_add_real(contents, "last_cfl", &now->last_cfl);
}

FilePath modes_name(const Physics *physics, int field)
{
    return file_path("modes/%s", field_name(physics, field));
}

static FilePath cut_name(int axis)
{
    return file_path("cut_%c", 'x' + axis);
}

Array modes_array(const Modes *modes, Precision precision)
{
    const int *count = modes->count;
    return (Array){COMPLEX_VALUES, precision, 3, {count[Y], count[X], count[Z]}};
}

void contents_add_modes(CheckpointContents *contents, const char *name, ModesOnDevice fields,
                        int field)
{
    const Modes *modes = fields.modes;
    const Array array = modes_array(modes, fields.precision);
    contents_add_array(contents, name, array, NULL);
    contents->items[contents->count - 1].rows = (Part){
        .device = fields.device,
        .values = (char *)fields.values + field * modes_per_field(modes) * value_bytes(&array),
        .first = modes->rows.first,
        .count = modes->rows.count,
        .pitch = modes->pitch};
}

static Status write_item(Output *output, const CheckpointItem *item)
{
    if (!item->rows.device)
        return output_whole(output, item->name, &item->array, item->values);
    TRY(output_define(output, item->name, &item->array));
    return output_write(output, item->name, item->array.precision, &item->rows);
}

double checkpoint_bytes(const Grid *grid, Precision precision, int field_count)
{
    const Modes modes = modes_of(grid, precision, 1, 0);
    const Array array = modes_array(&modes, precision);
    return (double)(array_values(&array) * value_bytes(&array)) * field_count;
}

static Status write_contents(Output *output, const CheckpointContents *contents)
{
    const Grid *grid = &contents->modes->grid;
    const int *n = grid->n;
    TRY(output_number(output, "time", contents->now->time));
    for (int axis = X; axis <= Z; axis++)
        TRY(output_number(output, cut_name(axis).text, contents->modes->cut[axis]));
    TRY(output_whole(output, "grid", &GRID_ARRAY, (int64_t[]){n[X], n[Y], n[Z]}));
    TRY(output_whole(output, "box", &BOX_ARRAY, grid->length));
    for (int i = 0; i < contents->count; i++)
        TRY(write_item(output, &contents->items[i]));
    return output_require_finite(output);
}

Status checkpoint_write(MPI_Comm comm, const CheckpointContents *contents, const char *case_text,
                        const char *path, const char *previous)
{
    Output *output = NULL;
    Status status = output_create(comm, path, "checkpoint", case_text, &output);
    if (status == OK)
        status = write_contents(output, contents);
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

/* A checkpoint that names no cut has that of the two-thirds rule. */
static Status read_modes(const Input *input, Modes *modes)
{
    Grid grid = {0};
    TRY(read_grid(input, &grid));
    int cut[3];
    for (int axis = X; axis <= Z; axis++) {
        double stored = modes_of(&grid, DOUBLE, 1, 0).cut[axis];
        input_number(input, cut_name(axis).text, &stored);
        if (!(stored >= 0 && 2 * stored < grid.n[axis]))
            return FAIL(BAD_INPUT, "%s: %s is out of range", input_path(input),
                        cut_name(axis).text);
        cut[axis] = (int)stored;
    }
    *modes = modes_within(&grid, cut, DOUBLE, 1, 0);
    return OK;
}

Status checkpoint_modes(MPI_Comm comm, const Input *input, Modes *modes)
{
    return agree(comm, read_modes(input, modes));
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
    Modes modes = {0};
    TRY(checkpoint_modes(comm, input, &modes));
    Verifier verifier = {comm, input, modes_array(&modes, DOUBLE)};
    Array array;
    for (int i = 0; i < COUNT_OF(REQUIRED); i++)
        TRY(agree(comm, input_array(input, REQUIRED[i], &array)));
    return agree(comm, input_each(input, verify_dataset, &verifier));
}

Status checkpoint_read_contents(MPI_Comm comm, const Input *input,
                                const CheckpointContents *contents)
{
    Status status = OK;
    for (int i = 0; i < contents->count && status == OK; i++) {
        const CheckpointItem *item = &contents->items[i];
        if (input_has(input, item->name))
            status = item->rows.device ? input_read(input, item->name, &item->array, &item->rows)
                                       : read_whole(input, item->name, &item->array, item->values);
    }
    return agree(comm, status);
}
