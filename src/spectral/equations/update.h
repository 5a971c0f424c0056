/* What a stage does to one mode (see stage.h). A kernel passes the law and whether the flow is
 * two-dimensional as constants, so that the values stay in registers. */
#pragma once

#include "spectral/equations/magnetic.h"
#include "spectral/equations/rotation.h"
#include "spectral/equations/scalar.h"
#include "spectral/equations/stage.h"
#include "spectral/modes/box.h"
#include "spectral/modes/shift.h"

POINTWISE Complex *field_of(const Update *update, void *fields, int field)
{
    return (Complex *)fields + field * modes_per_field(&update->modes);
}

POINTWISE void advection_terms(Law law, bool is_2d, Vector k, const Complex *terms, Complex *rate)
{
    if (law == MOMENTUM && is_2d)
        momentum_advection_2d(k, terms, rate);
    else if (law == MOMENTUM)
        momentum_advection(k, terms, rate);
    else if (law == INDUCTION && is_2d)
        induction_advection_2d(k, terms, rate);
    else if (law == INDUCTION)
        induction_advection(k, terms, rate);
    else
        *rate = is_2d ? scalar_advection_2d(k, terms) : scalar_advection(k, terms);
}

/* A scalar reads the velocity, which is therefore updated last. */
POINTWISE void add_linear_terms(Law law, const Update *update, int64_t offset, const Complex *state,
                                Complex *rate)
{
    const Equation *equation = &update->equation;
    if (law == MOMENTUM)
        for (int axis = X; axis <= Z; axis++)
            rate[axis] =
                add(rate[axis], coriolis_force(vector_of(equation->rotation), state, axis));
    if (law != SCALAR)
        return;

    Complex u[3];
    for (int axis = X; axis <= Z; axis++)
        u[axis] = equation->gradient[axis] == 0 ? complex_of(0, 0)
                                                : field_of(update, update->state, axis)[offset];
    *rate = add(*rate, gradient_source(vector_of(equation->gradient), u));
}

POINTWISE void add_sources(int count, const Update *update, Index at, Complex *rate)
{
    const Modes *box = &update->source_box;
    if (update->stage.gain == 0 || !is_also_in(box, &update->modes, at))
        return;
    const int64_t offset = mode_offset(box, place_in(box, &update->modes, at));
    for (int i = 0; i < count; i++)
        if (update->sources[i])
            rate[i] = add(rate[i], scale((Real)update->stage.gain,
                                         ((const Complex *)update->sources[i])[offset]));
}

/* For a place that is a mode, and its retained_offset. `terms` points at the equation's first term
 * at this mode; the others follow `stride` apart. */
POINTWISE void update_mode(Law law, bool is_2d, const Update *update, Index at, int64_t offset,
                           const Complex *terms, int64_t stride)
{
    const int count = law == SCALAR ? 1 : is_2d ? 2 : 3;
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
    Complex own_terms[MAX_EQUATION_TERMS];
    for (int i = 0; i < MAX_EQUATION_TERMS; i++)
        own_terms[i] = i < update->equation.term_count ? terms[i * stride] : complex_of(0, 0);
    Complex advection[3];
    advection_terms(law, is_2d, k, own_terms, advection);
    for (int i = 0; i < count; i++)
        rate[i] = add(rate[i], scale((Real)update->term_scale,
                                     shifted_back(modes, update->phases, at, advection[i])));
    if (stage->advection_only) {
        store_at(modes, rates, offset, count, rate);
        return;
    }
    add_linear_terms(law, update, offset, state, rate);
    add_sources(count, update, at, rate);

    /* The decay less 1: next to 1, single precision would lose a large eddy's slow decay. */
    const Real loss = real_expm1(
        (Real)(-stage_damping(&update->equation, stage, length_squared(k)) * stage->duration));
    for (int i = 0; i < count; i++) {
        const Complex gain = scale((Real)stage->weight, rate[i]);
        state[i] = add(state[i], add(gain, scale(loss, add(state[i], gain))));
        rate[i] = scale((Real)stage->carry * (1 + loss), rate[i]);
    }
    /* Projecting the state, not the rate, also keeps rounding from building up a divergence. */
    if (law != SCALAR)
        project(k, state);
    store_at(modes, states, offset, count, state);
    if (stage->carry != 0)
        store_at(modes, rates, offset, count, rate);
}
