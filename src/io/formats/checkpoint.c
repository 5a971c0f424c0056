#include "io/formats/checkpoint.h"

#include "platform/base/files.h"
#include "platform/base/ranks.h"
#include "spectral/modes/sphere.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DEGREE_SCALE "modes/chebyshev-degree"

static bool is_average(const char *name)
{
    return strncmp(name, AVERAGES_GROUP, strlen(AVERAGES_GROUP)) == 0;
}

/* /grid and /box have a value for each of the flow's two or three axes. */
static Array by_axis(const Grid *grid, ValueKind kind)
{
    return (Array){kind, DOUBLE, 1, {last_axis(grid) + 1}};
}

void contents_add_list(CheckpointContents *contents, const char *name, const char *axis,
                       Array array, void *values)
{
    assert(contents->count < MAX_CHECKPOINT_ITEMS);
    CheckpointItem *item = &contents->items[contents->count++];
    *item = (CheckpointItem){.array = array, .values = values, .axis = axis};
    snprintf(item->name, sizeof item->name, "%.*s", (int)sizeof item->name - 1, name);
}

void contents_add_array(CheckpointContents *contents, const char *name, Array array, void *values)
{
    contents_add_list(contents, name, "field", array, values);
}

void contents_add_real(CheckpointContents *contents, const char *name, double *value)
{
    contents_add_list(contents, name, NULL, (Array){.kind = REAL_VALUES}, value);
}

void contents_add_integer(CheckpointContents *contents, const char *name, int64_t *value)
{
    contents_add_list(contents, name, NULL, (Array){.kind = INTEGER_VALUES}, value);
}

void contents_add_mark(CheckpointContents *contents, const char *name)
{
    contents->one = 1;
    contents_add_integer(contents, name, &contents->one);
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
    if (modes->grid.has_walls)
        contents_add_mark(contents, "walls");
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
    if (modes->is_packed)
        return (Array){COMPLEX_VALUES, precision, 1, {packed_before(modes, count[Y])}};
    return (Array){COMPLEX_VALUES, precision, 3, {count[Y], count[X], count[Z]}};
}

Part stored_rows(const Modes *modes, Slab rows, void *values)
{
    if (!modes->is_packed)
        return (Part){.values = values, .first = rows.first, .count = rows.count};
    const int64_t first = packed_before(modes, MIN(rows.first, modes->count[Y]));
    const int64_t end = rows.count > 0 ? packed_before(modes, rows.first + rows.count) : first;
    return (Part){.values = values, .first = first, .count = end - first};
}

void contents_add_rows(CheckpointContents *contents, const char *name, Array array, Part rows)
{
    contents_add_list(contents, name, NULL, array, NULL);
    contents->items[contents->count - 1].rows = rows;
}

void contents_add_modes(CheckpointContents *contents, const char *name, ModesOnDevice fields,
                        int field)
{
    const Modes *modes = fields.modes;
    const Array array = modes_array(modes, fields.precision);
    char *values = (char *)fields.values + field * modes_per_field(modes) * value_bytes(&array);
    Part rows = stored_rows(modes, modes->rows, values);
    rows.device = fields.device;
    rows.pitch = modes->is_packed ? 0 : modes->pitch;
    contents_add_rows(contents, name, array, rows);
    contents->items[contents->count - 1].modes = modes;
}

static Status write_mode_numbers(Output *output, const char *name, const Modes *modes, int side)
{
    Modes all = *modes;
    all.rows = (Slab){0, all.count[Y]};
    const int64_t count = modes_array(&all, DOUBLE).n[side];
    const int axis = (int[]){Y, X, last_axis(&all.grid)}[side];
    double *numbers = malloc((count + 1) * sizeof *numbers);
    if (!numbers)
        return FAIL(FAILED, "out of host memory for a checkpoint");
    for (int64_t n = 0; n < count; n++)
        numbers[n] = mode_number(
            &all, (Index){side == 0 ? n : 0, side == 1 ? n : 0, side == 2 ? n : 0}, axis);
    const Status status = output_axis(output, name, count, numbers);
    free(numbers);
    return status;
}

/* The state's mode numbers lie at the root, and others beside their fields. */
static Status label_modes(Output *output, const CheckpointItem *item, bool is_state, bool is_first)
{
    static const char *const NAMES[2][3] = {{"my", "mx", "mz"}, {"my_row", "mx", "my_place"}};
    const char *slash = strrchr(item->name, '/');
    const int group = is_state || !slash ? 0 : (int)(slash + 1 - item->name);
    FilePath names[3];
    for (int side = 0; side < 3; side++) {
        names[side] = file_path("%.*s%s", group, item->name, NAMES[item->modes->grid.is_2d][side]);
        if (side == 1 && item->modes->grid.has_walls) {
            names[side] = file_path(DEGREE_SCALE);
            if (is_first)
                TRY(output_even_axis(output, DEGREE_SCALE, item->modes->count[X], 0, 1));
        } else if (is_first)
            TRY(write_mode_numbers(output, names[side].text, item->modes, side));
    }
    return output_label(output, item->name,
                        (const char *[]){names[0].text, names[1].text, names[2].text});
}

static bool is_first_on_its_axes(const CheckpointContents *contents, const CheckpointItem *item)
{
    for (const CheckpointItem *other = contents->items; other < item; other++)
        if (item->modes ? other->modes == item->modes
                        : other->axis && strcmp(other->axis, item->axis) == 0)
            return false;
    return true;
}

static Status write_item(Output *output, const CheckpointContents *contents,
                         const CheckpointItem *item)
{
    if (item->rows.device) {
        TRY(output_define(output, item->name, &item->array));
        TRY(output_write(output, item->name, item->array.precision, &item->rows));
        if (!item->modes || item->modes->is_packed)
            return OK;
        return label_modes(output, item, item->modes == contents->modes,
                           is_first_on_its_axes(contents, item));
    }
    TRY(output_whole(output, item->name, &item->array, item->values));
    if (!item->axis)
        return OK;
    if (is_first_on_its_axes(contents, item))
        TRY(output_even_axis(output, item->axis, item->array.n[0], 0, 1));
    return output_label(output, item->name, &item->axis);
}

static Status write_grid(Output *output, const Grid *grid)
{
    const char *axis = "axis";
    const Array sides = by_axis(grid, INTEGER_VALUES);
    const Array lengths = by_axis(grid, REAL_VALUES);
    TRY(output_number(output, "dimensions", (double)sides.n[0]));
    if (grid->dealias == PHASE_SHIFT)
        TRY(output_number(output, "phase_shift", 1));
    TRY(output_even_axis(output, axis, sides.n[0], 0, 1));
    TRY(output_whole(output, "grid", &sides, (int64_t[]){grid->n[X], grid->n[Y], grid->n[Z]}));
    TRY(output_label(output, "grid", &axis));
    TRY(output_whole(output, "box", &lengths, grid->length));
    return output_label(output, "box", &axis);
}

double checkpoint_bytes(const Grid *grid, Precision precision, int field_count)
{
    const Modes modes = modes_of(grid, precision, 1, 0);
    const Array array = modes_array(&modes, precision);
    return (double)(array_values(&array) * value_bytes(&array)) * field_count;
}

Status checkpoint_write(Output *output, const CheckpointContents *contents)
{
    const Modes *modes = contents->modes;
    TRY(output_number(output, "time", contents->now->time));
    for (int axis = X; axis <= last_axis(&modes->grid); axis++)
        TRY(output_number(output, cut_name(axis).text, modes->cut[axis]));
    TRY(write_grid(output, &modes->grid));
    for (int i = 0; i < contents->count; i++) {
        const CheckpointItem *item = &contents->items[i];
        TRY(write_item(output, contents, item));
        if (is_average(item->name))
            TRY(output_excuse(output, item->name));
    }
    output_require_finite(output);
    return OK;
}

static Status read_grid(const Input *input, Grid *grid)
{
    if (!input_has(input, "modes"))
        return FAIL(BAD_INPUT, "%s is damaged, or is not a checkpoint: it has no /modes",
                    input_path(input));
    double dimensions = 0;
    TRY(input_required(input, "dimensions", &dimensions));
    grid->is_2d = dimensions == 2;
    grid->has_walls = input_has(input, "walls");
    double shifts = 0;
    input_number(input, "phase_shift", &shifts);
    grid->dealias = shifts != 0 ? PHASE_SHIFT : TWO_THIRDS;
    const Array sides = by_axis(grid, INTEGER_VALUES);
    const Array lengths = by_axis(grid, REAL_VALUES);
    int64_t n[3] = {0, 0, 1};
    TRY(input_whole(input, "grid", &sides, n));
    for (int axis = X; axis <= Z; axis++) {
        if (n[axis] < 1 || n[axis] > MAX_SIDE)
            return FAIL(BAD_INPUT, "%s: /grid is out of range", input_path(input));
        grid->n[axis] = (int)n[axis];
    }
    TRY(input_whole(input, "box", &lengths, grid->length));
    grid->length[Z] = grid->length[last_axis(grid)];
    return OK;
}

static Status read_modes(const Input *input, Modes *modes)
{
    Grid grid = {0};
    TRY(read_grid(input, &grid));
    int cut[3];
    for (int axis = X; axis <= Z; axis++) {
        double stored = 0;
        if (axis <= last_axis(&grid))
            TRY(input_required(input, cut_name(axis).text, &stored));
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
} ModesVerifier;

static Status verify_dataset(void *context, const char *name)
{
    const ModesVerifier *verifier = context;
    Scan scan;
    const bool is_field = strncmp(name, "modes/", strlen("modes/")) == 0;
    if (!is_field && !input_checksum(verifier->input, name, &(uint64_t){0}))
        return OK; /* a user has added it */
    if (is_field && strcmp(name, DEGREE_SCALE) != 0)
        TRY(input_matches(verifier->input, name, &verifier->modes, &scan.array));
    TRY(input_scan(verifier->comm, verifier->input, name, &scan));
    if (!scan.checksum_matches || (scan.not_finite > 0 && !is_average(name)))
        return FAIL(BAD_INPUT, "%s is damaged: /%s %s", input_path(verifier->input), name,
                    scan.checksum_matches ? "is not finite" : "does not match its checksum");
    return OK;
}

Status checkpoint_verify(MPI_Comm comm, const Input *input)
{
    static const char *const REQUIRED[] = {"time", "steps", "modes/u", "modes/v", "modes/w"};
    Modes modes = {0};
    TRY(checkpoint_modes(comm, input, &modes));
    ModesVerifier verifier = {comm, input, modes_array(&modes, DOUBLE)};
    Array array;
    const int components = input_has(input, NO_VELOCITY_MARK) ? 0 : last_axis(&modes.grid) + 1;
    for (int i = 0; i < 2 + components; i++)
        TRY(agree(comm, input_array(input, REQUIRED[i], &array)));
    return agree(comm, input_each(input, verify_dataset, &verifier));
}

Status checkpoint_read_contents(MPI_Comm comm, const Input *input,
                                const CheckpointContents *contents)
{
    Status status = OK;
    for (int i = 0; i < contents->count && status == OK; i++) {
        const CheckpointItem *item = &contents->items[i];
        if (is_average(item->name) && !input_has(input, item->name))
            continue;
        status = input_matches(input, item->name, &item->array, &(Array){0});
        if (status == OK)
            status = item->rows.device ? input_read(input, item->name, &item->array, &item->rows)
                                       : input_whole(input, item->name, &item->array, item->values);
    }
    return agree(comm, status);
}
