#include "pipeline/library_kernels.h"

#include "base/loop.h"
#include "equations/products.h"
#include "equations/update.h"

FORMULA Complex *group_value(const RowGroup *group, int64_t x, int64_t row, int64_t mz)
{
    return (Complex *)group->values + x * group->x_stride + row * group->modes.pitch + mz;
}

/* Over (row of the group, x, mz). */
FORMULA void pad_row_at(const RowCopy *copy, Index at)
{
    const Modes *modes = &copy->group.modes;
    const int mx = number_at((int)at.j, modes->grid.n[X]);
    const Index mode = {copy->group.rows.first + at.i, place_of(mx, modes->count[X]), at.k};
    *group_value(&copy->group, at.j, at.i, at.k) =
        is_retained(modes, X, mx) ? ((const Complex *)copy->field)[mode_offset(modes, mode)]
                                  : complex_of(0, 0);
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
    ((Complex *)copy->field)[mode_offset(&copy->group.modes, mode)] =
        scale((Real)copy->scale, *value);
}

FORMULA void update_row_at(const RowUpdate *rows, Index at)
{
    const Complex *fluxes = NULL;
    const Index mode = mode_of(&rows->group, at, &fluxes);
    update_mode(&rows->update, mode, fluxes, rows->group.field_stride);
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
    const int64_t y = is_stored ? place_of(number_in_row(modes, (int)at.j), modes->grid.n[Y])
                                : at.j - modes->cut[Y];
    const Complex *row =
        (const Complex *)find_row(&copy->rows, copy->field, (int)at.i, is_stored ? (int)at.j : 0);
    ((Complex *)copy->spectra)[spectrum_offset(copy, at.i, y, at.k)] =
        is_stored && at.k < modes->count[Z] ? row[at.k] : complex_of(0, 0);
}

/* Over (plane, global row, mz). */
FORMULA void cut_plane_at(const PlaneCopy *copy, Index at)
{
    const Modes *modes = &copy->modes;
    const int my = number_in_row(modes, (int)at.j);
    const int64_t from = spectrum_offset(copy, at.i, place_of(my, modes->grid.n[Y]), at.k);
    Complex value = ((const Complex *)copy->spectra)[from];
    if (copy->paired_with)
        value = paired_flux((Real)(modes->unit[Y] * my), ((const Complex *)copy->paired_with)[from],
                            (Real)wavenumber(modes, at, Z), value);
    ((Complex *)find_row(&copy->rows, copy->field, (int)at.i, (int)at.j))[at.k] = value;
}

/* The rest are over (0, line, z). */
FORMULA void load_inputs(Coupling coupling, const LineProducts *lines, Index at, Real *inputs)
{
    const Real *point = (const Real *)lines->fields + at.j * lines->line_length + at.k;
    for (int i = 0; i < INPUT_COUNT(coupling); i++)
        inputs[i] = input_value(coupling, &lines->group, i,
                                point[input_field(&lines->group, i) * lines->field_stride]);
}

FORMULA void products_at(Coupling coupling, const LineProducts *lines, Index at)
{
    Real inputs[MAX_INPUTS];
    load_inputs(coupling, lines, at, inputs);
    Real *point = (Real *)lines->products + at.j * lines->line_length + at.k;
    for (int i = 0; i < PRODUCT_COUNT(coupling); i++)
        point[(lines->group.product + i) * lines->field_stride] =
            product_value(coupling, i, inputs);
}

FORMULA void cfl_rate_at(Coupling coupling, const LineProducts *lines, Index at)
{
    Real inputs[MAX_INPUTS];
    load_inputs(coupling, lines, at, inputs);
    raise_to(lines->cfl_rate, local_cfl_rate(coupling, &lines->group, inputs));
}

/* A loop for which the coupling is a constant. */
#define COUPLED_LOOP(name, formula, coupling)                                                      \
    FORMULA void name##_at(const LineProducts *lines, Index at)                                    \
    {                                                                                              \
        formula(coupling, lines, at);                                                              \
    }                                                                                              \
    LOOP(name, LineProducts, name##_at)

LOOP(pad_rows, RowCopy, pad_row_at)
LOOP(cut_rows, RowCopy, cut_row_at)
LOOP(update_rows, RowUpdate, update_row_at)
LOOP(pad_planes, PlaneCopy, pad_plane_at)
LOOP(cut_planes, PlaneCopy, cut_plane_at)
COUPLED_LOOP(velocity_products, products_at, VELOCITY_ALONE)
COUPLED_LOOP(magnetic_products, products_at, WITH_MAGNETIC)
COUPLED_LOOP(scalar_products, products_at, WITH_SCALAR)
COUPLED_LOOP(velocity_cfl_rate, cfl_rate_at, VELOCITY_ALONE)
COUPLED_LOOP(magnetic_cfl_rate, cfl_rate_at, WITH_MAGNETIC)

const LibraryKernels VARIANT(library_kernels) = {
    pad_rows,
    cut_rows,
    update_rows,
    pad_planes,
    cut_planes,
    {velocity_products, magnetic_products, scalar_products},
    {velocity_cfl_rate, magnetic_cfl_rate},
};
