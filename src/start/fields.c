#include "start/fields.h"

#include "base/files.h"
#include "base/points.h"
#include "base/random.h"
#include "base/ranks.h"
#include "hdf/foreign.h"

#include <stdlib.h>
#include <string.h>

/* A field from another solver has far less, and one with swapped axes far more. */
static const double SUSPECT_DIVERGENCE = 0.01;

static Array field_array(const FlowSettings *settings)
{
    return array_on_grid(&settings->grid, REAL_VALUES, settings->precision);
}

/* A scalar may be named as another file's coordinates are. */
static bool has_field(const Input *input, const char *name)
{
    return input_has(input, name) && !input_is_scale(input, name);
}

unsigned fields_in_file(const Input *input, const Physics *physics)
{
    unsigned fields = 0;
    for (int field = 0; field < field_count(physics); field++)
        fields |= (unsigned)has_field(input, field_name(physics, field)) << field;
    return fields;
}

typedef struct {
    const Input *input;
    NameList list;
} Contents;

static Status list_with_shape(void *context, const char *name)
{
    Contents *contents = context;
    Array array;
    if (!input_is_scale(contents->input, name) && input_array(contents->input, name, &array) == OK)
        list_name(&contents->list, file_path("/%s (%s)", name, shape_text(&array).text).text);
    return OK;
}

static Status refuse_missing(const Case *settings, const Input *input, unsigned required,
                             const char *name)
{
    if (input_has(input, "modes"))
        return FAIL(BAD_INPUT, "%s has no dataset /%s, but modes: %s", input_path(input), name,
                    required ? "give initial.kind: checkpoint" : "a force needs a snapshot's form");
    Contents contents = {.input = input};
    TRY(input_each(input, list_with_shape, &contents));
    const Array array = field_array(&settings->flow);
    return FAIL(BAD_INPUT,
                "%s has no dataset /%s. It holds %s. Save %s of %s as a dataset of that name at "
                "the root, of shape %s and with x as the first axis",
                input_path(input), name, *contents.list.text ? contents.list.text : "no numbers",
                required ? "each" : "any",
                list_fields(&settings->flow.physics, required ? required : ~0U).text,
                shape_text(&array).text);
}

/* Their origin does not matter, nor in a periodic box their unit. The two kinds of Chebyshev
 * points differ by little, so walls allow only for single precision's rounding. */
static Status compare_points(const Grid *grid, const Input *input, const double *x)
{
    const int last = grid->n[X] - 1;
    const double span = point_position(grid, X, last) - point_position(grid, X, 0);
    const double unit = grid->has_walls ? 1 : (x[last] - x[0]) / span;
    const double allowed = (grid->has_walls ? 1e-5 : 1e-2) * fabs(unit) * span;
    for (int i = 0; i <= last; i++) {
        const double expected = unit * (point_position(grid, X, i) - point_position(grid, X, 0));
        if (fabs(x[i] - x[0] - expected) > allowed)
            return FAIL(BAD_INPUT,
                        "%s: the points of /x are not %s. Interpolate the fields to those",
                        input_path(input),
                        grid->has_walls ? "Lx (1 - cos(π (i + ½) / nx)) / 2, as between walls"
                                        : "evenly spaced, as in a periodic box");
    }
    return OK;
}

static Status check_points(const Grid *grid, const Input *input)
{
    const Array line = {REAL_VALUES, DOUBLE, 1, {grid->n[X]}};
    if (input_matches(input, "x", &line, &(Array){0}) != OK)
        return OK;
    double *x = malloc(grid->n[X] * sizeof *x);
    const Part all = whole_array(&line, x);
    Status status = x ? input_read(input, "x", &line, &all) : FAIL(FAILED, "out of host memory");
    if (status == OK)
        status = compare_points(grid, input, x);
    free(x);
    return status;
}

Status check_fields_in_file(MPI_Comm comm, const Case *settings, const Input *input,
                            unsigned required, int64_t *fingerprint)
{
    const Physics *physics = &settings->flow.physics;
    const Array array = field_array(&settings->flow);
    const unsigned present = fields_in_file(input, physics);
    for (int field = 0; field < field_count(physics); field++)
        if (!present || required & ~present & 1U << field)
            return refuse_missing(settings, input, required, field_name(physics, field));
    TRY(agree(comm, check_points(&settings->flow.grid, input)));
    uint64_t sum = 0;
    for (int field = 0; field < field_count(physics); field++) {
        Scan scan = {0};
        if (present & 1U << field)
            TRY(input_validate_scan(comm, input, field_name(physics, field), &array, &scan));
        sum = random_key(sum, scan.checksum);
    }
    *fingerprint = (int64_t)(sum >> 1 | 1);
    return OK;
}

Status read_file_planes(void *context, int field, Slab planes, void *values)
{
    const FileFields *source = context;
    const Flow *flow = source->flow;
    const char *name = field_name(&flow->settings.physics, field);
    const Array array = field_array(&flow->settings);
    if (!has_field(source->input, name))
        return device_zero(flow->device, values,
                           planes.count * array_values(&array) / array.n[X] * value_bytes(&array));
    const Part part = {
        .device = flow->device, .values = values, .first = planes.first, .count = planes.count};
    return input_read(source->input, name, &array, &part);
}

typedef struct {
    const Start *start;
    const Input *input;
    NameList ignored;
} Review;

/* A snapshot's vorticity and pressure follow from its velocity. */
static bool looks_like_field(const Review *review, const char *name)
{
    const Array wanted = field_array(&review->start->settings->flow);
    Array array;
    return strcmp(name, "pressure") != 0 && strncmp(name, "vorticity", strlen("vorticity")) != 0 &&
           input_array(review->input, name, &array) == OK && same_shape(&array, &wanted);
}

static Status review_dataset(void *context, const char *name)
{
    Review *review = context;
    const Physics *physics = &review->start->settings->flow.physics;
    const char *path = input_path(review->input);
    if (input_is_scale(review->input, name))
        return OK;
    if (field_named(physics, name) >= 0) {
        if (is_unwritten(review->input, name))
            log_line(review->start->log, "warning: %s: /%s was never written, so it is zero", path,
                     name);
        return OK;
    }
    list_name(&review->ignored, file_path("/%s", name).text);
    if (looks_like_field(review, name)) {
        describe_fields(physics, name);
        log_line(review->start->log, "warning: %s: /%s is ignored, since %s", path, name,
                 failure_message());
    }
    return OK;
}

NameList review_file(const Start *start, const Input *input, const Removed removed[2])
{
    Review review = {.start = start, .input = input};
    input_each(input, review_dataset, &review);
    const double divergent = fmax(removed[0].divergent, removed[1].divergent);
    /* Between walls, that share also counts what the wall conditions changed. */
    if (divergent > SUSPECT_DIVERGENCE && !start->settings->flow.grid.has_walls)
        log_line(start->log,
                 "warning: %s is far from divergence-free, by %.3g%% of its energy. Is its axis "
                 "order swapped, or its box another? x must be the first axis; Fortran, Julia and "
                 "MATLAB store it last",
                 input_path(input), 100 * divergent);
    else if (is_from_matlab(input, "u"))
        log_line(start->log,
                 "warning: %s is from MATLAB, which stores the axis order reversed: x must be the "
                 "last index there",
                 input_path(input));
    return review.ignored;
}

Status fields_check(MPI_Comm comm, const Case *settings, const Input *input)
{
    int64_t fingerprint = 0;
    const unsigned velocity = (1U << component_count(&settings->flow.physics)) - 1;
    return check_fields_in_file(comm, settings, input, velocity, &fingerprint);
}

Status start_from_fields(const Start *start, const Input *input, FieldSetter setter)
{
    log_line(start->log, "starting at t = 0 from %s", input_path(input));
    Removed removed[2] = {{0}};
    const FieldSource source = {fields_in_file(input, &start->settings->flow.physics),
                                read_file_planes, &(FileFields){start->flow, input}};
    TRY(setter.set(setter.solver, source, removed));
    const NameList ignored = review_file(start, input, removed);
    say_fields(start, source.fields, &ignored);
    say_removed_from_start(start, removed);
    return OK;
}
