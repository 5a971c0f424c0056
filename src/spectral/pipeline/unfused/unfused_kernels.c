#include "spectral/pipeline/unfused/unfused_kernels.h"

#include "platform/base/loop.h"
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
        const int64_t offset = retained_offset(modes, mode);
        const Complex value =
            copy->summands
                ? sum_of_fields(copy->summands, copy->column, &copy->fields, modes,
                                wavevector(modes, mode), offset)
                : ((const Complex *)
                       copy->fields.state)[copy->field * modes_per_field(modes) + offset];
        line[mode.k] = shifted(modes, copy->phases, mode, value);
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
    if (!is_mode(modes, mode))
        return;
    const Complex term = apply_summand(&copy->to.summand, wavevector(modes, mode),
                                       shifted_back(modes, copy->phases, mode, *value));
    Complex *to = (Complex *)copy->to.fields + retained_offset(modes, mode);
    *to = copy->to.adds ? add(*to, term) : term;
}

POINTWISE void update_row(int count, const RowUpdate *rows, Index at, int64_t end)
{
    const Update *update = &rows->update;
    const Modes *modes = &update->modes;
    const Operands state = {update->state, NULL, NULL, MAX_EQUATIONS};
    const Complex *terms = NULL;
    Index mode = mode_of(&rows->group, at, &terms);
    for (end = end_of_modes(modes, mode, end); mode.k < end; mode.k++, terms++) {
        const Vector k = wavevector(modes, mode);
        const int64_t offset = retained_offset(modes, mode);
        Complex nonlinear[3] = {{0, 0}, {0, 0}, {0, 0}};
        Complex linear[3];
        for (int i = 0; i < count; i++) {
            const Span span = update->equation.nonlinear[i];
            for (const Summand *own = update->summands + span.first;
                 own < update->summands + span.first + span.count; own++)
                nonlinear[i] =
                    add(nonlinear[i],
                        apply_summand(own, k,
                                      terms[rows->slots[own->source] * rows->group.field_stride]));
            linear[i] =
                sum_of_fields(update->summands, update->equation.late[i], &state, modes, k, offset);
        }
        update_mode(count, update, mode, offset, nonlinear, linear);
    }
}

POINTWISE void update_any_row(const RowUpdate *rows, Index at, int64_t end)
{
    const int count = rows->update.equation.field_count;
    if (count == 1)
        update_row(1, rows, at, end);
    else if (count == 2)
        update_row(2, rows, at, end);
    else
        update_row(3, rows, at, end);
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

/* Sets a line to its source, or to a summand of it, or adds that: at the places from `at` to `end`.
 */
POINTWISE void add_line(const PlaneCopy *copy, int place, int my, Index at, int64_t end,
                        const Complex *from, Complex *to)
{
    const Summand *summand = copy->summands ? &copy->summands[copy->sum.first + place] : NULL;
    if (!summand || (place == 0 && is_unit_summand(summand))) {
        for (; at.k < end; at.k++)
            to[at.k] = from[at.k];
        return;
    }
    const Real along_y =
        (Real)(summand->factor * (summand->powers[Y] ? copy->modes.unit[Y] * my : 1));
    const bool is_imaginary = summand->is_imaginary;
    const int power = summand->powers[Z];
    for (; at.k < end; at.k++) {
        const Real size = times_power(along_y, (Real)(copy->modes.unit[Z] * (int)at.k), power);
        const Complex value = scale(size, is_imaginary ? times_i(from[at.k]) : from[at.k]);
        to[at.k] = place == 0 ? value : add(to[at.k], value);
    }
}

POINTWISE int sum_length(const PlaneCopy *copy)
{
    return copy->summands ? copy->sum.count : 1;
}

POINTWISE int source_in_sum(const PlaneCopy *copy, int place)
{
    return copy->summands ? copy->summands[copy->sum.first + place].source : copy->field;
}

/* Over the spectra, but with the rows in their stored order, which a CPU reads faster, and the rows
 * of zeros last. */
POINTWISE void pad_plane(const PlaneCopy *copy, Index at, int64_t end)
{
    const Modes *modes = &copy->modes;
    const bool is_stored = at.j < modes->count[Y];
    const int my = is_stored ? number_in_row(modes, (int)at.j) : 0;
    const int64_t y = is_stored ? place_of(my, modes->grid.n[Y]) : at.j - modes->cut[Y];
    Complex *line = (Complex *)copy->spectra + copy->field * copy->slot_stride +
                    spectrum_offset(copy, at.i, y, 0);
    const int64_t filled = is_stored ? end_of_row(modes, at, end) : at.k;
    for (int i = 0; i < sum_length(copy) && is_stored; i++)
        add_line(copy, i, my, at, filled,
                 (const Complex *)find_row_of(modes, &copy->rows, source_in_sum(copy, i), (int)at.i,
                                              my, 0),
                 line);
    for (at.k = MAX(at.k, filled); at.k < end; at.k++)
        line[at.k] = complex_of(0, 0);
}

/* Over (plane, global row, mz). */
POINTWISE void cut_plane(const PlaneCopy *copy, Index at, int64_t end)
{
    const Modes *modes = &copy->modes;
    const int my = number_in_row(modes, (int)at.j);
    const Complex *lines = (const Complex *)copy->spectra +
                           spectrum_offset(copy, at.i, place_of(my, modes->grid.n[Y]), 0);
    Complex *row = (Complex *)find_row_of(modes, &copy->rows, copy->field, (int)at.i, my, 0);
    end = end_of_row(modes, at, end);
    for (int i = 0; i < sum_length(copy); i++)
        add_line(copy, i, my, at, end, lines + source_in_sum(copy, i) * copy->slot_stride, row);
}

LINE_LOOP(pad_rows, RowInput, pad_row)
LOOP(cut_rows, RowCopy, cut_row_at)
LINE_LOOP(update_rows, RowUpdate, update_any_row)
LINE_LOOP(pad_plane_spectra, PlaneCopy, pad_plane)
LINE_LOOP(cut_plane_spectra, PlaneCopy, cut_plane)
