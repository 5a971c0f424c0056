#include "pipeline/unfused/unfused_kernels.h"

#include "base/loop.h"
#include "equations/buoyancy.h"
#include "equations/inputs.h"
#include "equations/products.h"
#include "equations/update.h"

FORMULA Complex *group_value(const RowGroup *group, int64_t x, int64_t row, int64_t mz)
{
    return (Complex *)group->values + x * group->x_stride + row * group->modes.pitch + mz;
}

/* Over (row of the group, x, mz). */
FORMULA void pad_row_at(const RowInput *copy, Index at)
{
    const Modes *modes = &copy->group.modes;
    const int mx = number_at((int)at.j, modes->grid.n[X]);
    const Index mode = {copy->group.rows.first + at.i, place_of(mx, modes->count[X]), at.k};
    Complex value = {0, 0};
    if (is_retained(modes, X, mx) && is_mode(modes, mode)) {
        const Complex *first = (const Complex *)copy->fields + retained_offset(modes, mode);
        value = shifted(modes, copy->phases, mode, input_mode(modes, first, copy->input, mode));
    }
    *group_value(&copy->group, at.j, at.i, at.k) = value;
}

/* The next two are over the group's modes. */
FORMULA Index mode_of(const RowGroup *group, Index at, const Complex **value)
{
    const Modes *modes = &group->modes;
    *value = group_value(group, place_of(mode_number(modes, at, X), modes->grid.n[X]), at.i, at.k);
    at.i += group->rows.first;
    return at;
}

FORMULA void cut_row_at(const RowCopy *copy, Index at)
{
    const Complex *value = NULL;
    const Index mode = mode_of(&copy->group, at, &value);
    const Modes *modes = &copy->group.modes;
    if (is_mode(modes, mode))
        ((Complex *)copy->field)[retained_offset(modes, mode)] =
            scale((Real)copy->scale, shifted_back(modes, copy->phases, mode, *value));
}

FORMULA void update_row_at(Law law, bool is_2d, const RowUpdate *rows, Index at)
{
    const Complex *terms = NULL;
    const Index mode = mode_of(&rows->group, at, &terms);
    if (is_mode(&rows->update.modes, mode))
        update_mode(law, is_2d, &rows->update, mode, terms, rows->group.field_stride);
}

FORMULA void add_lift_at(const Update *update, Index at)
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

FORMULA void fill_phase_at(const PhaseTable *table, Index at)
{
    const Modes *modes = &table->modes;
    const int axis = (int)at.j;
    const int number = (int)at.k - longest_cut(modes);
    ((Complex *)table->phases)[phase_place(modes, axis, number)] =
        axis_phase(modes, axis, number, table->cells[axis]);
}

FORMULA int64_t spectrum_offset(const PlaneCopy *copy, int64_t plane, int64_t y, int64_t mz)
{
    return (plane * copy->modes.grid.n[Y] + y) * copy->pitch + mz;
}

/* Over the spectra, but with the rows in their stored order, which a CPU reads faster, and the rows
 * of zeros last. */
FORMULA void pad_plane_at(const PlaneCopy *copy, Index at)
{
    const Modes *modes = &copy->modes;
    const bool is_stored = at.j < modes->count[Y];
    const int my = is_stored ? number_in_row(modes, (int)at.j) : 0;
    const int64_t y = is_stored ? place_of(my, modes->grid.n[Y]) : at.j - modes->cut[Y];
    const Complex *row =
        (const Complex *)find_row_of(modes, &copy->rows, copy->field, (int)at.i, my, (int)at.k);
    ((Complex *)copy->spectra)[spectrum_offset(copy, at.i, y, at.k)] =
        is_stored && at.k < modes->count[Z] && row ? row[at.k] : complex_of(0, 0);
}

/* Over (plane, global row, mz). */
FORMULA void cut_plane_at(const PlaneCopy *copy, Index at)
{
    const Modes *modes = &copy->modes;
    const int my = number_in_row(modes, (int)at.j);
    Complex *row =
        (Complex *)find_row_of(modes, &copy->rows, copy->field, (int)at.i, my, (int)at.k);
    if (!row)
        return;
    const int64_t from = spectrum_offset(copy, at.i, place_of(my, modes->grid.n[Y]), at.k);
    Complex value = ((const Complex *)copy->spectra)[from];
    if (copy->paired_with)
        value = paired_term((Real)(modes->unit[Y] * my), ((const Complex *)copy->paired_with)[from],
                            (Real)wavenumber(modes, at, Z), value);
    row[at.k] = value;
}

/* The rest are over (0, line, z). */
FORMULA void load_inputs(Coupling coupling, const LineProducts *lines, Index at, Real *inputs)
{
    const Real *point = (const Real *)lines->fields + at.j * lines->line_length + at.k;
    for (int i = 0; i < input_count(coupling); i++)
        inputs[i] = input_value(coupling, &lines->group, i,
                                point[lines->group.inputs[i] * lines->field_stride]);
}

FORMULA void products_at(Coupling coupling, const LineProducts *lines, Index at)
{
    Real inputs[MAX_GROUP_INPUTS];
    load_inputs(coupling, lines, at, inputs);
    Real *point = (Real *)lines->products + at.j * lines->line_length + at.k;
    for (int i = 0; i < product_count(coupling); i++)
        point[(lines->group.product + i) * lines->field_stride] =
            product_value(coupling, &lines->group, i, inputs);
}

FORMULA void cfl_rate_at(Coupling coupling, const LineProducts *lines, Index at)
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
    FORMULA void products_at_##coupling(const LineProducts *lines, Index at)                       \
    {                                                                                              \
        products_at(coupling, lines, at);                                                          \
    }                                                                                              \
    FORMULA void cfl_rate_at_##coupling(const LineProducts *lines, Index at)                       \
    {                                                                                              \
        if (!has_scalar(coupling))                                                                 \
            cfl_rate_at(coupling, lines, at);                                                      \
    }                                                                                              \
    LOOP(products_##coupling, LineProducts, products_at_##coupling)                                \
    LOOP(cfl_rate_##coupling, LineProducts, cfl_rate_at_##coupling)
#define PRODUCTS_LOOP(coupling, input_total, product_total) products_##coupling,
#define CFL_RATE_LOOP(coupling, input_total, product_total) cfl_rate_##coupling,

#define UPDATE_LOOP(name, law, is_2d)                                                              \
    FORMULA void name##_at(const RowUpdate *rows, Index at)                                        \
    {                                                                                              \
        update_row_at(law, is_2d, rows, at);                                                       \
    }                                                                                              \
    LOOP(name, RowUpdate, name##_at)

LOOP(pad_rows, RowInput, pad_row_at)
LOOP(cut_rows, RowCopy, cut_row_at)
UPDATE_LOOP(update_velocity, MOMENTUM, false)
UPDATE_LOOP(update_magnetic, INDUCTION, false)
UPDATE_LOOP(update_scalar, SCALAR, false)
UPDATE_LOOP(update_velocity_2d, MOMENTUM, true)
UPDATE_LOOP(update_magnetic_2d, INDUCTION, true)
UPDATE_LOOP(update_scalar_2d, SCALAR, true)
LOOP(add_lift, Update, add_lift_at)
LOOP(fill_phases, PhaseTable, fill_phase_at)
LOOP(pad_planes, PlaneCopy, pad_plane_at)
LOOP(cut_planes, PlaneCopy, cut_plane_at)
EACH_COUPLING(COUPLED_LOOPS)

const UnfusedKernels VARIANT(unfused_kernels) = {
    pad_rows,
    cut_rows,
    {{update_velocity, update_magnetic, update_scalar},
     {update_velocity_2d, update_magnetic_2d, update_scalar_2d}},
    add_lift,
    fill_phases,
    pad_planes,
    cut_planes,
    {EACH_COUPLING(PRODUCTS_LOOP)},
    {EACH_COUPLING(CFL_RATE_LOOP)},
};
