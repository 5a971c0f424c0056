/* A step's error, from the values u₀ to uₛ that its stages leave:
 *
 *     e = Σ γᵢ Eᵢ uᵢ,    with Eᵢ the exact decay from that stage to the step's end.
 *
 * It needs no further right-hand side, and it is taken on a sample of the modes, so that it needs
 * no third register either. docs/method.md has the rules. Every call that returns a status is
 * collective, and no result depends on the rank count. */
#pragma once

#include "solver/flow/flow.h"

/* Of the loose tolerance between walls, for what must not lose to it in each of many steps. */
static const double WAVE_SHARE = 1. / 16;

/* A field's gradient may err by this many tolerances. So may an adjoint, which is about as rough.
 */
static const double GRADIENT_SLACK = 10;

/* Errors are relative, less rounding, and on the tolerance's scale. */
typedef struct {
    double largest;
    const char *subject; /* the field that has it */
    double with_aliases; /* the same before those of phase shifts are taken off */
    /* The same without the fields that were still zero after the first stage. Those grow as a high
     * power of the time, so their first estimate is of their own size however short the step. */
    double settled;
    double with_jumps;  /* the largest with a caller's jumps on the walls, at the loose tolerance */
    const char *jumper; /* the field that has that */
    double growth;      /* of the measure that has that settled error, as a share */
    double decay;       /* the most e-folds by which a field fell */
    double path_noise;  /* the most that phase shifts add to a particle's error, in cells */
    double sizes[MAX_FIELDS];
    double term_sizes[MAX_FIELDS]; /* the same with the step's terms, before they cancel */
} StepError;

/* These go around a step's stages. `estimate_stage` follows each, and sets the error after the
 * last. */
Status estimate_begin(Flow *flow);
Status estimate_stage(Flow *flow, int number, StepError *error);

/* Strong damping may wipe out a source's effect within a long step, and with it the estimate. So
 * the last stage may leave its decay to this, which looks first. */
Status estimate_and_decay(Flow *flow);

/* Whether a stiff explicit term may tighten the loose tolerance between walls. */
bool is_held_tighter(const FlowSettings *settings);

/* The solves between walls multiply rounding by this factor, which grows as nx². */
double rounding_growth(const Grid *grid);
/* About the width of the cell at a wall. */
double finest_cell(const Modes *modes);

/* The share of a field that rounding may leave in its estimate. */
double estimate_rounding(const Flow *flow);

/* The CFL number up to which no mode can be unstable. Aliases hide the first growth of one that is,
 * so under phase shifts the estimate serves only a little beyond it. */
double stable_cfl(const Flow *flow);
#define BEYOND_WITH_ALIASES 1.25

/* Sketches each field that has one of these components. The others get zeros. A sketch is linear
 * in its field, so two of them give the size of the fields' difference, to about a fifth. */
Status sketch_fields(Flow *flow, void *fields, unsigned components, Sketches *sketches);
/* The same for all fields, without their means. */
Status sketch_fluctuations(Flow *flow, void *fields, Sketches *sketches);
/* `b` may be NULL, for zeros. It is not collective. */
double sketch_distance(const Sketches *a, const Sketches *b, int field);
