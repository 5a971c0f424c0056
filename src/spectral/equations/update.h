/* What a stage does to one mode (see stage.h). A kernel passes the count of components as a
 * constant, so that the values stay in registers. */
#pragma once

#include "spectral/equations/damping.h"
#include "spectral/modes/box.h"
#include "spectral/modes/shift.h"

POINTWISE Complex *field_of(const Update *update, void *fields, int field)
{
    return (Complex *)fields + field * modes_per_field(&update->modes);
}

POINTWISE void add_sources(int count, const Update *update, Index at, Complex *rate)
{
    const Modes *box = &update->source_box;
    if (update->stage.gain == 0 || !is_also_in(box, &update->modes, at))
        return;
    const int64_t offset = mode_offset(box, place_in(box, &update->modes, at));
    for (int i = 0; i < count; i++)
        if (update->sources[i])
            rate[i] = add_scaled(rate[i], (Real)update->stage.gain,
                                 ((const Complex *)update->sources[i])[offset]);
}

/* For a place that is a mode, and its retained_offset, with the sums of the equation's summands. */
POINTWISE void update_mode(int count, const Update *update, Index at, int64_t offset,
                           const Complex *nonlinear, const Complex *linear)
{
    const Modes *modes = &update->modes;
    const Stage *stage = &update->stage;
    Complex *states = field_of(update, update->state, update->equation.field);
    Complex *rates = field_of(update, update->rate, update->equation.field);
    const Vector k = wavevector(modes, at);

    Complex state[3] = {{0, 0}, {0, 0}, {0, 0}};
    Complex rate[3] = {{0, 0}, {0, 0}, {0, 0}};
    load_at(modes, states, offset, count, state);
    if (!stage->rate_is_zero)
        load_at(modes, rates, offset, count, rate);
    for (int i = 0; i < count; i++)
        rate[i] = add_scaled(add(rate[i], linear[i]), (Real)update->term_scale,
                             shifted_back(modes, update->phases, at, nonlinear[i]));
    add_sources(count, update, at, rate);

    /* The decay less 1: next to 1, single precision would lose a large eddy's slow decay. */
    const Real loss =
        real_expm1((Real)(-stage_damping(&update->equation, stage, k) * stage->duration));
    for (int i = 0; i < count; i++) {
        const Complex gain = scale((Real)stage->weight, rate[i]);
        state[i] = add(state[i], add_scaled(gain, loss, add(state[i], gain)));
        rate[i] = scale((Real)stage->carry * (1 + loss), rate[i]);
    }
    /* Projecting the state, not the rate, also keeps rounding from building up a divergence. */
    if (count > 1)
        project(k, state);
    store_at(modes, states, offset, count, state);
    if (stage->carry != 0)
        store_at(modes, rates, offset, count, rate);
}
