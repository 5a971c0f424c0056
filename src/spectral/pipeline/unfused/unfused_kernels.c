#include "spectral/pipeline/unfused/unfused_kernels.h"

#include "platform/base/loop.h"
#include "spectral/equations/buoyancy.h"
#include "spectral/equations/inputs.h"
#include "spectral/equations/products.h"
#include "spectral/equations/update.h"

POINTWISE Complex *group_value(const RowGroup *group, int64_t x, int64_t row, int64_t mz)
{
    return (Complex *)group->values + x * group->x_stride + row * group->modes.pitch + mz;
}

/* A line's modes come before its other places. This is where they end, from `at` up to `end`. */
POINTWISE int64_t end_of_modes(const Modes *modes, Index at, int64_t end)
{
    for (int64_t tried = end - 1; at.k < end; tried = (at.k + end) / 2) {
        const Index place = {at.i, at.j, tried};
        if (is_mode(modes, place))
            at.k = tried + 1;
        else
            end = tried;
    }
    return end;
}

/* Over (row of the group, x, mz). */
POINTWISE void pad_row(const RowInput *copy, Index at, int64_t end)
{
    const Modes *modes = &copy->group.modes;
    const int mx = number_at((int)at.j, modes->grid.n[X]);
    Index mode = {copy->group.rows.first + at.i, place_of(mx, modes->count[X]), at.k};
    const int64_t filled = is_retained(modes, X, mx) ? end_of_modes(modes, mode, end) : at.k;
    Complex *line = group_value(&copy->group, at.j, at.i, 0);
    for (; mode.k < filled; mode.k++) {
        const Complex *first = (const Complex *)copy->fields + retained_offset(modes, mode);
        line[mode.k] =
            shifted(modes, copy->phases, mode, input_mode(modes, first, copy->input, mode));
    }
    for (; mode.k < end; mode.k++)
        line[mode.k] = complex_of(0, 0);
}

/* The next two are over the group's modes. */
POINTWISE Index mode_of(const RowGroup *group, Index at, const Complex **value)
{
    const Modes *modes = &group->modes;
    *value = group_value(group, place_of(mode_number(modes, at, X), modes->grid.n[X]), at.i, at.k);
    at.i += group->rows.first;
    return at;
}

POINTWISE void cut_row_at(const RowCopy *copy, Index at)
{
    const Complex *value = NULL;
    const Index mode = mode_of(&copy->group, at, &value);
    const Modes *modes = &copy->group.modes;
    if (is_mode(modes, mode))
        ((Complex *)copy->field)[retained_offset(modes, mode)] =
            scale((Real)copy->scale, shifted_back(modes, copy->phases, mode, *value));
}

POINTWISE void update_row(Law law, bool is_2d, const RowUpdate *rows, Index at, int64_t end)
{
    const Complex *terms = NULL;
    Index mode = mode_of(&rows->group, at, &terms);
    for (end = end_of_modes(&rows->update.modes, mode, end); mode.k < end; mode.k++)
        update_mode(law, is_2d, &rows->update, mode, retained_offset(&rows->update.modes, mode),
                    terms++, rows->group.field_stride);
}

POINTWISE void add_lift_at(const Update *update, Index at)
{
    const Modes *modes = &update->modes;
    if (!is_mode(modes, at))
        return;
    const int up = upward_axis(&modes->grid);
    const int64_t offset = mode_offset(modes, at);
    for (int axis = X; axis <= up && update->stage.rate_is_zero; axis++)
        field_of(update, update->rate, axis)[offset] = complex_of(0, 0);
    Complex *rate = field_of(update, update->rate, up) + offset;
    *rate =
        add(*rate, buoyancy_force(field_of(update, update->state, update->equation.field)[offset]));
}

POINTWISE void fill_phase_at(const PhaseTable *table, Index at)
{
    const Modes *modes = &table->modes;
    const int axis = (int)at.j;
    const int number = (int)at.k - longest_cut(modes);
    ((Complex *)table->phases)[phase_place(modes, axis, number)] =
        axis_phase(modes, axis, number, table->cells[axis]);
}

POINTWISE int64_t spectrum_offset(const PlaneCopy *copy, int64_t plane, int64_t y, int64_t mz)
{
    return (plane * copy->modes.grid.n[Y] + y) * copy->pitch + mz;
}

/* Likewise for the global row at.j, at mx = 0. */
POINTWISE int64_t end_of_row(const Modes *modes, Index at, int64_t end)
{
    const Index mode = {at.j - modes->rows.first, 0, at.k};
    return end_of_modes(modes, mode, MIN(end, modes->count[Z]));
}

/* Over the spectra, but with the rows in their stored order, which a CPU reads faster, and the rows
 * of zeros last. */
POINTWISE void pad_plane(const PlaneCopy *copy, Index at, int64_t end)
{
    const Modes *modes = &copy->modes;
    const bool is_stored = at.j < modes->count[Y];
    const int my = is_stored ? number_in_row(modes, (int)at.j) : 0;
    const int64_t y = is_stored ? place_of(my, modes->grid.n[Y]) : at.j - modes->cut[Y];
    Complex *line = (Complex *)copy->spectra + spectrum_offset(copy, at.i, y, 0);
    if (is_stored) {
        const Complex *row =
            (const Complex *)find_row_of(modes, &copy->rows, copy->field, (int)at.i, my, 0);
        for (const int64_t filled = end_of_row(modes, at, end); at.k < filled; at.k++)
            line[at.k] = row[at.k];
    }
    for (; at.k < end; at.k++)
        line[at.k] = complex_of(0, 0);
}

/* Over (plane, global row, mz). */
POINTWISE void cut_plane(const PlaneCopy *copy, Index at, int64_t end)
{
    const Modes *modes = &copy->modes;
    const int my = number_in_row(modes, (int)at.j);
    const int64_t from = spectrum_offset(copy, at.i, place_of(my, modes->grid.n[Y]), 0);
    const Complex *line = (const Complex *)copy->spectra + from;
    Complex *row = (Complex *)find_row_of(modes, &copy->rows, copy->field, (int)at.i, my, 0);
    for (end = end_of_row(modes, at, end); at.k < end; at.k++)
        row[at.k] = !copy->paired_with
                        ? line[at.k]
                        : paired_term((Real)(modes->unit[Y] * my),
                                      ((const Complex *)copy->paired_with)[from + at.k],
                                      (Real)(modes->unit[Z] * (int)at.k), line[at.k]);
}

/* The rest are over (0, line, z). */
POINTWISE void load_inputs(Coupling coupling, const LineProducts *lines, Index at, Real *inputs)
{
    const Real *point = (const Real *)lines->fields + at.j * lines->line_length + at.k;
    for (int i = 0; i < input_count(coupling); i++)
        inputs[i] = input_value(coupling, &lines->group, i,
                                point[lines->group.inputs[i] * lines->field_stride]);
}

POINTWISE void products_at(Coupling coupling, const LineProducts *lines, Index at)
{
    Real inputs[MAX_GROUP_INPUTS];
    load_inputs(coupling, lines, at, inputs);
    Real *point = (Real *)lines->products + at.j * lines->line_length + at.k;
    for (int i = 0; i < product_count(coupling); i++)
        point[(lines->group.product + i) * lines->field_stride] =
            product_value(coupling, &lines->group, i, inputs);
}

POINTWISE void cfl_rate_at(Coupling coupling, const LineProducts *lines, Index at)
{
    Real inputs[MAX_GROUP_INPUTS];
    load_inputs(coupling, lines, at, inputs);
    const double per_x = lines->x_inverse_spacing
                             ? lines->x_inverse_spacing[at.j / lines->plane_lines]
                             : lines->group.inverse_spacing[X];
    raise_to(lines->cfl_rate, local_cfl_rate(coupling, &lines->group, per_x, inputs));
}

/* Loops for which the coupling, or the law and the dimensions, are constants. */
#define COUPLED_LOOPS(coupling, input_total, product_total)                                        \
    POINTWISE void products_at_##coupling(const LineProducts *lines, Index at)                     \
    {                                                                                              \
        products_at(coupling, lines, at);                                                          \
    }                                                                                              \
    POINTWISE void cfl_rate_at_##coupling(const LineProducts *lines, Index at)                     \
    {                                                                                              \
        if (!has_scalar(coupling))                                                                 \
            cfl_rate_at(coupling, lines, at);                                                      \
    }                                                                                              \
    LOOP(products_##coupling, LineProducts, products_at_##coupling)                                \
    LOOP(cfl_rate_##coupling, LineProducts, cfl_rate_at_##coupling)

#define UPDATE_LOOP(name, law, is_2d)                                                              \
    POINTWISE void name##_line(const RowUpdate *rows, Index at, int64_t end)                       \
    {                                                                                              \
        update_row(law, is_2d, rows, at, end);                                                     \
    }                                                                                              \
    LINE_LOOP(name, RowUpdate, name##_line)

LINE_LOOP(pad_rows, RowInput, pad_row)
LOOP(cut_rows, RowCopy, cut_row_at)
UPDATE_LOOP(update_velocity, MOMENTUM, false)
UPDATE_LOOP(update_magnetic, INDUCTION, false)
UPDATE_LOOP(update_scalar, SCALAR, false)
UPDATE_LOOP(update_velocity_2d, MOMENTUM, true)
UPDATE_LOOP(update_magnetic_2d, INDUCTION, true)
UPDATE_LOOP(update_scalar_2d, SCALAR, true)
LOOP(add_lift, Update, add_lift_at)
LOOP(fill_phases, PhaseTable, fill_phase_at)
LINE_LOOP(pad_plane_spectra, PlaneCopy, pad_plane)
LINE_LOOP(cut_plane_spectra, PlaneCopy, cut_plane)
EACH_COUPLING(COUPLED_LOOPS)

Status VARIANT(update_rows)(const Device *device, Index extent, const RowUpdate *rows)
{
    const Law law = rows->update.equation.law;
    const bool is_2d = rows->update.modes.grid.is_2d;
    if (law == MOMENTUM)
        return (is_2d ? VARIANT(update_velocity_2d) : VARIANT(update_velocity))(device, extent,
                                                                                rows);
    if (law == INDUCTION)
        return (is_2d ? VARIANT(update_magnetic_2d) : VARIANT(update_magnetic))(device, extent,
                                                                                rows);
    return (is_2d ? VARIANT(update_scalar_2d) : VARIANT(update_scalar))(device, extent, rows);
}

#define PRODUCTS_LOOP(coupling, input_total, product_total) VARIANT(products_##coupling),
#define CFL_RATE_LOOP(coupling, input_total, product_total) VARIANT(cfl_rate_##coupling),

Status VARIANT(form_products)(const Device *device, Index extent, const LineProducts *lines)
{
    static form_products_variant *const loops[] = { EACH_COUPLING(PRODUCTS_LOOP) };
    return loops[lines->group.coupling](device, extent, lines);
}

Status VARIANT(find_line_cfl_rate)(const Device *device, Index extent, const LineProducts *lines)
{
    static find_line_cfl_rate_variant *const loops[] = { EACH_COUPLING(CFL_RATE_LOOP) };
    return loops[lines->group.coupling](device, extent, lines);
}
