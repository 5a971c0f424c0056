#include "solver/flow/growth.h"

#include "solver/flow/estimate.h"

#include <float.h>
#include <inttypes.h>

/* What a size may gain from the scheme's error, over any span: 1% of the energy. */
static const double HEADROOM = 1.005;
/* The sources are known only at the two ends of a span, and the forces at a step's stages. */
static const double SOURCE_MARGIN = 2;
/* Roundings of a whole field, mean included, that the steps between two checks may add. */
static const double ROUNDINGS = 256;

/* A wall that changes in any step may do any work between two checks. */
void ceilings_raise(Flow *flow)
{
    FOR_EACH_FIELD(field, &flow->fields)
        flow->diagnostics.ceilings.impulses[field->first] +=
            flow->unsteady_on_walls & components_of(field)
                ? INFINITY
                : flow->now.last_step * flow->force.last.size[field->first];
}

/* From an amount to the square of its field's size. */
static double factor_of(const Field *field)
{
    return field->is_solenoidal ? 2 : 1;
}

static double power_of(const Flow *flow, const Field *field)
{
    return factor_of(field) * fabs(flow->diagnostics.means.totals.sources[field->first]);
}

static double raised_ceiling(const Flow *flow, const Field *field)
{
    const Ceilings *last = &flow->diagnostics.ceilings;
    const double power = fmax(last->powers[field->first], power_of(flow, field));
    return hypot(last->sizes[field->first],
                 sqrt(SOURCE_MARGIN * (flow->now.time - last->time) * power)) +
           SOURCE_MARGIN * last->impulses[field->first];
}

/* The buoyancy's push may have come and gone. */
static double ceiling_of(const Flow *flow, const Field *field)
{
    const Physics *physics = &flow->settings.physics;
    const double span = flow->now.time - flow->diagnostics.ceilings.time;
    double ceiling = raised_ceiling(flow, field);
    double whole = flow->control.sizes[field->first];
    if (field->is_solenoidal && physics->buoyancy.present) {
        const Field *buoyancy = field_with(&flow->fields, buoyancy_field(physics));
        ceiling += SOURCE_MARGIN * span * raised_ceiling(flow, buoyancy);
        whole += flow->now.last_step * flow->control.sizes[buoyancy->first];
    }
    whole *= rounding_growth(&flow->settings.grid);
    return ceiling + ROUNDINGS * (precision_epsilon(flow->settings.precision) * whole + FLT_MIN);
}

static Status report_growth(const Flow *flow, const Field *field, double size, double ceiling)
{
    const bool is_fixed = flow->settings.step > 0;
    return FAIL(
        FAILED,
        "the %s%s is %.4g at t = %g, but its sources explain at most %.4g: %sthe grid is too "
        "coarse. Step %" PRId64 " had a CFL number of %.3g. %s",
        field->is_solenoidal ? "energy" : "variance of ", field->is_solenoidal ? "" : field->name,
        size * size / factor_of(field), flow->now.time, ceiling * ceiling / factor_of(field),
        is_fixed ? "the time step is too long, or " : "", flow->now.steps, flow->now.last_cfl,
        is_fixed ? "Run the same case again with a shorter time.step, and it goes on from "
                   "its last checkpoint, if it has one"
                 : "Raise the grid or the viscosity");
}

Status ceilings_check(Flow *flow)
{
    Ceilings *last = &flow->diagnostics.ceilings;
    Ceilings renewed = {.are_known = true, .time = flow->now.time};
    FOR_EACH_FIELD(field, &flow->fields) {
        const double size =
            sqrt(factor_of(field) * flow->diagnostics.means.totals.amounts[field->first]);
        const double ceiling = last->are_known ? ceiling_of(flow, field) : INFINITY;
        if (size > ceiling)
            return report_growth(flow, field, size, ceiling);
        const double kept = last->are_known ? fmax(raised_ceiling(flow, field), size) : INFINITY;
        renewed.sizes[field->first] = fmin(kept, HEADROOM * size);
        renewed.powers[field->first] = power_of(flow, field);
    }
    *last = renewed;
    return OK;
}
