#include "run/start/formulas.h"

#include "platform/base/ranks.h"
#include "run/case/phrases.h"
#include "run/start/state.h"

#include <stdlib.h>

enum { POINTS_AT_ONCE = 1 << 22, POINTS_CHECKED = 1 << 24 };

Formulas start_formulas(const Case *settings)
{
    return (Formulas){settings, "initial.fields", settings->initial.fields};
}

Formulas force_formulas(const Case *settings)
{
    return (Formulas){settings, "forcing.fields", settings->forcing.fields};
}

static const char *text_of(Formulas formulas, int field)
{
    return formula_of(formulas.formulas, &formulas.settings->flow.physics, field);
}

unsigned fields_with_formula(Formulas formulas)
{
    unsigned fields = 0;
    for (int field = 0; field < field_count(&formulas.settings->flow.physics); field++)
        fields |= text_of(formulas, field) ? 1U << field : 0;
    return fields;
}

static size_t plane_bytes(const Grid *grid, Precision precision)
{
    return (size_t)grid->n[Y] * grid->n[Z] * real_bytes(precision);
}

static int planes_at_once(const Grid *grid)
{
    return (int)MIN(divide_up(POINTS_AT_ONCE, (int64_t)grid->n[Y] * grid->n[Z]), grid->n[X]);
}

void formula_fields_close(FormulaFields *fields)
{
    sampler_destroy(fields->sampler);
    free(fields->planes);
    fields->sampler = NULL;
    fields->planes = NULL;
}

static Status begin_field(FormulaFields *fields, int field, const Grid *grid)
{
    const Case *settings = fields->formulas.settings;
    const Sampling sampling = {text_of(fields->formulas, field), settings->flow.physics.parameters,
                               *grid, settings->flow.precision, fields->threads};
    formula_fields_close(fields);
    fields->field = field;
    fields->planes = malloc(planes_at_once(grid) * plane_bytes(grid, sampling.precision));
    return fields->planes ? sampler_create(&sampling, &fields->sampler)
                          : FAIL(FAILED, "out of host memory for a formula");
}

static Status fill_planes(const FormulaFields *fields, int first, int count)
{
    const Formulas formulas = fields->formulas;
    const Status status = sampler_fill(fields->sampler, first, count, fields->planes);
    if (status != BAD_INPUT)
        return status;
    return FAIL(BAD_INPUT, "%s.%s, \"%.200s\", is %s", formulas.key,
                field_name(&formulas.settings->flow.physics, fields->field),
                text_of(formulas, fields->field), failure_message());
}

/* A grid whose points are among those of `grid`, and few enough to check at once. */
static Grid thinned(Grid grid, const char *text)
{
    for (int axis = X; axis <= Z; axis++)
        if (!expression_mentions(text, (char[]){(char)('x' + axis), 0}))
            grid.n[axis] = 1;
    while (grid_points(&grid) > POINTS_CHECKED) {
        int *longest = &grid.n[grid.n[X] >= grid.n[Y] && !grid.has_walls ? X : Y];
        longest = *longest >= grid.n[Z] ? longest : &grid.n[Z];
        int factor = 2;
        while (*longest % factor != 0)
            factor++;
        *longest /= factor;
    }
    return grid;
}

static Status check_field(MPI_Comm comm, FormulaFields *fields, int field)
{
    const Formulas formulas = fields->formulas;
    const Grid grid = thinned(formulas.settings->flow.grid, text_of(formulas, field));
    const Slab mine = slab_of(grid.n[X], rank_count(comm), rank_of(comm));
    TRY(begin_field(fields, field, &grid));
    for (int done = 0; done < mine.count; done += planes_at_once(&grid))
        TRY(fill_planes(fields, mine.first + done, MIN(planes_at_once(&grid), mine.count - done)));
    return OK;
}

Status formulas_check(MPI_Comm comm, Formulas formulas)
{
    FormulaFields fields = {.formulas = formulas, .threads = share_of_cores(comm)};
    Status status = OK;
    for (int field = 0; field < field_count(&formulas.settings->flow.physics); field++)
        if (status == OK && text_of(formulas, field))
            status = agree(comm, check_field(comm, &fields, field));
    formula_fields_close(&fields);
    return status;
}

FormulaFields formula_fields_open(const Flow *flow, Formulas formulas)
{
    return (FormulaFields){
        .formulas = formulas, .device = flow->device, .threads = share_of_cores(flow->comm)};
}

Status read_formula_planes(void *context, int field, Slab planes, void *values)
{
    FormulaFields *fields = context;
    const FlowSettings *settings = &fields->formulas.settings->flow;
    const char *text = text_of(fields->formulas, field);
    const size_t bytes = plane_bytes(&settings->grid, settings->precision);
    if (!text)
        return device_zero(fields->device, values, planes.count * bytes);
    const bool planes_differ = expression_mentions(text, "x");
    if (!fields->sampler || fields->field != field) {
        TRY(begin_field(fields, field, &settings->grid));
        TRY(planes_differ ? OK : fill_planes(fields, 0, 1));
    }
    const int most = planes_differ ? planes_at_once(&settings->grid) : 1;
    for (int done = 0; done < planes.count; done += most) {
        const int count = MIN(most, planes.count - done);
        TRY(planes_differ ? fill_planes(fields, planes.first + done, count) : OK);
        TRY(device_copy_now(fields->device, (char *)values + done * bytes, fields->planes,
                            count * bytes));
    }
    return OK;
}

Status start_from_formulas(const Start *start)
{
    FormulaFields fields = formula_fields_open(start->flow, start_formulas(start->settings));
    log_line(start->log, "starting at t = 0 from formulas, with %d thread%s on the first rank",
             fields.threads, plural(fields.threads));
    ProjectionLoss removed[MAX_FIELDS] = {{0}};
    const FieldSource source = {fields_with_formula(fields.formulas), read_formula_planes, &fields};
    const Status status = take_state(start, source, removed);
    formula_fields_close(&fields);
    TRY(status);
    say_fields(start, source.fields, NULL);
    return say_removed(start, source.fields, removed, false);
}
