#include "solver/derivatives/substeps.h"

#include "solver/flow/estimate.h"

#include <float.h>
#include <string.h>

/* In tolerances, as for a field's gradient in estimate.c: an adjoint is about as rough. */
static const double SLACK = 10;

static const double SAFETY = 0.9, LEAST_FACTOR = 0.1, MOST_FACTOR = 64;

/* All fields count as one, since the adjoint of one may begin at zero. */
static Status sketch_gradient(Flow *flow, void *gradient, SubstepEnd *end)
{
    Sketches fields;
    *end = (SubstepEnd){0};
    TRY(sketch_fields(flow, gradient, ~0U, &fields));
    for (int field = 0; field < MAX_FIELDS; field++)
        for (int i = 0; i < SKETCH_SIZE; i++)
            end->sketch[i] += fields.values[field][i];
    return OK;
}

static double size_of(const SubstepEnd *end)
{
    double size = 0;
    for (int i = 0; i < SKETCH_SIZE; i++)
        size = hypot(size, end->sketch[i]);
    return size;
}

Status substeps_begin(Substeps *substeps, Flow *flow, void *gradient)
{
    *substeps = (Substeps){.count = 1, .longest = INFINITY};
    return sketch_gradient(flow, gradient, substeps->ends);
}

/* Lagrange's form. For dλ/dt = zλ and equal substeps, what is left is (z × length)^count λ. */
static double miss_of(const Substeps *substeps, SubstepEnd found, double length)
{
    const SubstepEnd *ends = substeps->ends;
    for (int own = 0; own < substeps->count; own++) {
        double weight = 1;
        for (int other = 0; other < substeps->count; other++)
            if (other != own)
                weight *= (length + ends[other].age) / (ends[other].age - ends[own].age);
        for (int i = 0; i < SKETCH_SIZE; i++)
            found.sketch[i] -= weight * ends[own].sketch[i];
    }
    return size_of(&found);
}

static void add_end(Substeps *substeps, const SubstepEnd *end, double length, int order)
{
    substeps->count = MIN(substeps->count + 1, order);
    for (int i = substeps->count - 1; i > 0; i--) {
        substeps->ends[i] = substeps->ends[i - 1];
        substeps->ends[i].age += length;
    }
    substeps->ends[0] = *end;
}

Status substeps_judge(Substeps *substeps, Flow *flow, void *gradient, double length, bool *stands)
{
    const FlowSettings *settings = &flow->settings;
    const int order = MIN(flow->scheme.order, MAX_SUBSTEP_ORDER);
    SubstepEnd end;
    TRY(sketch_gradient(flow, gradient, &end));
    /* A gradient that has decayed into the rounding of what it was is followed no further. */
    double size = fmax(precision_epsilon(settings->precision) * substeps->peak, DBL_MIN);
    for (int i = 0; i < substeps->count; i++)
        size = fmax(size, size_of(&substeps->ends[i]));
    substeps->peak = fmax(substeps->peak, size);
    const double tolerance = settings->tolerance * (settings->grid.has_walls ? WAVE_SHARE : 1);
    const double allowed = tgamma(order + 1) * (SLACK * tolerance + estimate_rounding(flow));
    const double excess = miss_of(substeps, end, length) / size / allowed;
    const double factor = SAFETY * pow(excess, -1.0 / substeps->count);
    substeps->longest = length * fmin(fmax(factor, LEAST_FACTOR), MOST_FACTOR);
    *stands = excess <= 1;
    if (*stands)
        add_end(substeps, &end, length, order);
    return OK;
}

double substep_length(const Substeps *substeps, double left)
{
    return left / fmax(ceil(left / substeps->longest), 1);
}
