/* What a stage does to one mode (see stage.h). */
#pragma once

#include "equations/magnetic.h"
#include "equations/rotation.h"
#include "equations/scalar.h"
#include "equations/stage.h"

enum { MAX_EQUATION_FLUXES = 4 };

FORMULA Complex *field_of(const Update *update, void *fields, int field)
{
    return (Complex *)fields + field * modes_per_field(&update->modes);
}

FORMULA void advection_terms(Law law, Vector k, const Complex *flux, Complex *rate)
{
    if (law == MOMENTUM)
        momentum_advection(k, flux, rate);
    else if (law == INDUCTION)
        induction_advection(k, flux, rate);
    else
        *rate = scalar_advection(k, flux);
}

/* The velocity is updated last, so a scalar finds its old state and can still add to its rate. */
FORMULA void add_linear_terms(Law law, const Update *update, Index at, const Complex *state,
                              Complex *rate)
{
    const Equation *equation = &update->equation;
    if (law == MOMENTUM)
        for (int axis = X; axis <= Z; axis++)
            rate[axis] =
                add(rate[axis], coriolis_force(vector_of(equation->rotation), state, axis));
    if (law != SCALAR)
        return;

    const int64_t offset = mode_offset(&update->modes, at);
    Complex u[3];
    for (int axis = X; axis <= Z; axis++)
        u[axis] = equation->gradient[axis] == 0 ? complex_of(0, 0)
                                                : field_of(update, update->state, axis)[offset];
    *rate = add(*rate, gradient_source(vector_of(equation->gradient), u));
    if (equation->is_buoyancy) {
        Complex *lift = field_of(update, update->rate, Z) + offset;
        *lift = add(*lift, *state);
    }
}

FORMULA void update_fields(Law law, int count, const Update *update, Index at, const Complex *flux)
{
    const Modes *modes = &update->modes;
    const Stage *stage = &update->stage;
    Complex *states = field_of(update, update->state, update->equation.field);
    Complex *rates = field_of(update, update->rate, update->equation.field);
    const Vector k = wavevector(modes, at);

    Complex state[3];
    Complex rate[3] = {{0, 0}, {0, 0}, {0, 0}};
    Complex advection[3];
    load_mode(modes, states, at, count, state);
    if (!stage->rate_is_zero)
        load_mode(modes, rates, at, count, rate);
    advection_terms(law, k, flux, advection);
    for (int i = 0; i < count; i++)
        rate[i] = add(rate[i], scale((Real)update->flux_scale, advection[i]));
    if (stage->advection_only) {
        store_mode(modes, rates, at, count, rate);
        return;
    }
    add_linear_terms(law, update, at, state, rate);

    /* The decay less 1: next to 1, single precision would lose a large eddy's slow decay. */
    const Real loss =
        real_expm1((Real)(-damping_rate(&update->equation, length_squared(k)) * stage->duration));
    for (int i = 0; i < count; i++) {
        const Complex gain = scale((Real)stage->weight, rate[i]);
        state[i] = add(state[i], add(gain, scale(loss, add(state[i], gain))));
        rate[i] = scale((Real)stage->carry * (1 + loss), rate[i]);
    }
    /* Projecting the state, not the rate, also keeps rounding from building up a divergence. */
    if (law != SCALAR)
        project(k, state);
    store_mode(modes, states, at, count, state);
    if (stage->carry != 0)
        store_mode(modes, rates, at, count, rate);
}

/* `fluxes` points at the equation's first flux at this mode; the others follow `stride` apart. */
FORMULA void update_mode(const Update *update, Index at, const Complex *fluxes, int64_t stride)
{
    Complex flux[MAX_EQUATION_FLUXES];
    for (int i = 0; i < MAX_EQUATION_FLUXES; i++)
        flux[i] = i < update->equation.flux_count ? fluxes[i * stride] : complex_of(0, 0);
    /* With the law a constant, each of these keeps its values in registers. */
    if (update->equation.law == MOMENTUM)
        update_fields(MOMENTUM, MOMENTUM_FIELDS, update, at, flux);
    else if (update->equation.law == INDUCTION)
        update_fields(INDUCTION, INDUCTION_FIELDS, update, at, flux);
    else
        update_fields(SCALAR, SCALAR_FIELDS, update, at, flux);
}
