#include "solver/derivatives/substeps.h"

#include "solver/flow/estimate.h"

#include <float.h>

/* A field or a fluctuation under this share of the whole gradient has yet to begin. */
static const double ONSET = 1e-6;

static const double SAFETY = 0.9, LEAST_FACTOR = 0.01, MOST_FACTOR = 64;

static Status sketch_gradient(Flow *flow, void *gradient, SubstepEnd *end)
{
    end->age = 0;
    TRY(sketch_fields(flow, gradient, ~0U, &end->parts[0]));
    return sketch_fluctuations(flow, gradient, &end->parts[1]);
}

Status substeps_begin(Substeps *substeps, Flow *flow, void *gradient)
{
    *substeps = (Substeps){.count = 1, .longest = INFINITY};
    return sketch_gradient(flow, gradient, substeps->ends);
}

/* Lagrange's form. For dλ/dt = zλ and equal substeps, it misses by (z × length)^count λ. */
static void extrapolate(const Substeps *substeps, int part, double length, Sketches *expected)
{
    const SubstepEnd *ends = substeps->ends;
    *expected = (Sketches){0};
    for (int own = 0; own < substeps->count; own++) {
        double weight = 1;
        for (int other = 0; other < substeps->count; other++)
            if (other != own)
                weight *= (length + ends[other].age) / (ends[other].age - ends[own].age);
        for (int field = 0; field < MAX_FIELDS; field++)
            for (int i = 0; i < SKETCH_SIZE; i++)
                expected->values[field][i] += weight * ends[own].parts[part].values[field][i];
    }
}

static double recent_size(const Substeps *substeps, int part, int field)
{
    double size = 0;
    for (int i = 0; i < substeps->count; i++)
        size = fmax(size, sketch_distance(&substeps->ends[i].parts[part], NULL, field));
    return size;
}

/* The largest relative one, less rounding. What has yet to begin counts against the whole, and a
 * gradient that has decayed into the rounding of what it was is followed no further. */
static double miss_of(Substeps *substeps, const Flow *flow, const SubstepEnd *found, double length)
{
    const double epsilon = precision_epsilon(flow->settings.precision);
    double whole = fmax(epsilon * substeps->peak, DBL_MIN);
    for (int field = 0; field < MAX_FIELDS; field++)
        whole = fmax(whole, recent_size(substeps, 0, field));
    substeps->peak = fmax(substeps->peak, whole);
    const double rounding = exp2(substeps->count) * estimate_rounding(flow) * whole;
    double worst = 0;
    for (int part = 0; part < COUNT_OF(found->parts); part++) {
        Sketches expected;
        extrapolate(substeps, part, length, &expected);
        for (int field = 0; field < MAX_FIELDS; field++) {
            const double miss = sketch_distance(&found->parts[part], &expected, field) - rounding;
            const double size = recent_size(substeps, part, field);
            worst = larger(worst, miss / (size > ONSET * whole ? size : whole));
        }
    }
    return worst;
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
    const double tolerance = settings->tolerance * (settings->grid.has_walls ? WAVE_SHARE : 1);
    const double excess = miss_of(substeps, flow, &end, length) / tgamma(substeps->count + 1) /
                          (GRADIENT_SLACK * tolerance);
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
