#include "solver/fourier/resolution.h"

#include "solver/fourier/tail.h"
#include "spectral/modes/shells.h"

/* An axis whose cut-off is this many times below another's is worth a warning. */
static const double COARSE = 4;

/* Eddies of wavenumber k strain a field at the rate flux^⅓ k^⅔, where the flux is the energy's. In
 * two dimensions it is the enstrophy's, and the rate is flux^⅓. */
typedef struct {
    bool is_2d;
    double flux;
    double fastest; /* the smallest eddies' rate, which also acts on every scale below them */
} Cascade;

static double hyperviscosity_of(const Physics *physics, const Field *field)
{
    const Hyperviscosity *hyper = &physics->hyperviscosity;
    return field->first == VELOCITY_FIELD || hyper->acts_on_all ? hyper->coefficient : 0;
}

static double strain_at(const Cascade *cascade, double k)
{
    return fmin(cbrt(cascade->flux * (cascade->is_2d ? 1 : k * k)), cascade->fastest);
}

static double diffusion_at(const Physics *physics, const Field *field, double k)
{
    return field->diffusivity * k * k +
           hyperviscosity_of(physics, field) * pow(k, 2 * physics->hyperviscosity.order);
}

static bool diffuses(const Physics *physics, const Field *field)
{
    return diffusion_at(physics, field, 1) > 0;
}

/* Where diffusion overtakes the strain: 1 over Kolmogorov's, Batchelor's or Corrsin's scale. */
static double last_wavenumber(const Physics *physics, const Cascade *cascade, const Field *field)
{
    double low = 1e-15;
    double high = 1e15;
    for (int round = 0; round < 40; round++) {
        const double k = sqrt(low * high);
        *(diffusion_at(physics, field, k) < strain_at(cascade, k) ? &low : &high) = k;
    }
    return high;
}

static Cascade cascade_of(const Physics *physics, const Field *velocity, double flux)
{
    Cascade cascade = {physics->is_2d, flux, INFINITY};
    cascade.fastest = strain_at(&cascade, last_wavenumber(physics, &cascade, velocity));
    return cascade;
}

/* A subgrid model stands for the small scales of all but the magnetic field. */
static bool is_modelled(const Physics *physics, const Field *field)
{
    return physics->les.model != NO_SUBGRID_MODEL &&
           (!field->is_solenoidal || field->first == VELOCITY_FIELD);
}

static void warn_of_no_diffusion(const Physics *physics, const Field *field, Log log)
{
    log_line(log,
             "warning: %s has no diffusion, so no grid resolves it and it piles up at the cut-off. "
             "Give it a diffusivity%s",
             field->phrase,
             physics->hyperviscosity.coefficient > 0 ? ", or physics.hyperviscosity.fields: all"
                                                     : "");
}

static void warn_of_aliases(Log log)
{
    log_line(log, "warning: without viscosity, energy gathers at the cut-off, where the aliases "
                  "that phase shifts leave make it drift. To conserve it, use dealias: two-thirds");
}

/* So that 0.9999 does not read as 1. */
static double rounded_down(double resolution)
{
    return floor(resolution * 1000) / 1000;
}

static const char *remedy_for(const Physics *physics, const Field *field)
{
    if (hyperviscosity_of(physics, field) > 0)
        return "physics.hyperviscosity.coefficient";
    return field->first == VELOCITY_FIELD ? "the viscosity" : "its diffusivity";
}

void warn_of_coarse_axis(const Physics *physics, const Modes *modes, Log log)
{
    const double kmax = largest_wavenumber(modes);
    int coarsest = X;
    int finest = X;
    double cutoffs[3];
    for (int axis = X; axis <= Z; axis++) {
        cutoffs[axis] = modes->unit[axis] * modes->cut[axis];
        coarsest = cutoffs[axis] == kmax ? axis : coarsest;
        finest = cutoffs[axis] > cutoffs[finest] ? axis : finest;
    }
    if (cutoffs[finest] > COARSE * kmax && !physics->lacks_velocity)
        log_line(log,
                 "warning: the grid is far coarser along %c, where wavenumbers end at %g, than "
                 "along %c, where they reach %g. kmax, and so kmax·η and physics.kmax_eta, follow "
                 "the coarsest axis",
                 'x' + coarsest, kmax, 'x' + finest, cutoffs[finest]);
}

/* ---- Before a run ---- */

/* The largest flux under which the field is resolved. */
static double bearable_flux(const Physics *physics, const Field *velocity, const Field *field,
                            double kmax)
{
    double low = 1e-100;
    double high = 1e100;
    for (int round = 0; round < 40; round++) {
        const double flux = sqrt(low * high);
        const Cascade cascade = cascade_of(physics, velocity, flux);
        *(last_wavenumber(physics, &cascade, field) <= kmax ? &low : &high) = flux;
    }
    return low;
}

/* The flux that constant-power forcing leads to, or else 0. */
static double expected_flux(const FlowSettings *settings, const Modes *modes)
{
    const Forcing *forcing = &settings->forcing;
    if (forcing->kind != CONSTANT_POWER)
        return 0;
    const double k = (fmax(forcing->band[0], shell_width(modes)) + forcing->band[1]) / 2;
    return forcing->power * (settings->physics.is_2d ? k * k : 1);
}

static void describe_field(const FlowSettings *settings, const Modes *modes, const Field *velocity,
                           const Field *field, Log log)
{
    const Physics *physics = &settings->physics;
    const char *name = field->phrase;
    const double kmax = largest_wavenumber(modes);
    const bool is_plain = field->first == VELOCITY_FIELD && hyperviscosity_of(physics, field) == 0;
    log_line(log, "             %s is %s while the %sdissipation is at most %.3g",
             is_plain ? "kmax·η" : name, is_plain ? "at least 1" : "resolved",
             physics->is_2d ? "enstrophy's " : "", bearable_flux(physics, velocity, field, kmax));
    const Cascade cascade = cascade_of(physics, velocity, expected_flux(settings, modes));
    const double resolution = kmax / last_wavenumber(physics, &cascade, field);
    /* physics.kmax_eta: 1 gives 1, to the search's error. */
    if (resolution < 1 - 1e-9)
        log_line(log,
                 "warning: at this power %s will not be resolved: kmax times its smallest scale "
                 "comes to %.3f, which is below 1. Raise the grid or %s",
                 name, rounded_down(resolution), remedy_for(physics, field));
}

void describe_resolution(const FlowSettings *settings, Log log)
{
    const Physics *physics = &settings->physics;
    const Modes modes = modes_of(&settings->grid, settings->precision, 1, 0);
    const FieldTable fields = field_table(physics);
    FOR_EACH_FIELD(field, &fields) {
        if (largest_wavenumber(&modes) == 0 || is_judged_by_tail(physics, field))
            continue;
        if (is_modelled(physics, field))
            log_line(log, "             the subgrid model stands for the small scales of %s",
                     field->phrase);
        else if (diffuses(physics, field))
            describe_field(settings, &modes, fields.at, field, log);
        else if (field->first == VELOCITY_FIELD && settings->grid.dealias == PHASE_SHIFT)
            warn_of_aliases(log);
        else if (field->first == VELOCITY_FIELD)
            log_line(log, "             without viscosity, energy gathers at the cut-off");
        else
            warn_of_no_diffusion(physics, field, log);
    }
    warn_of_coarse_axis(physics, &modes, log);
}

/* ---- During a run ---- */

/* Without viscosity nothing measures the flux, but the vorticity still gives the strain. */
static Cascade measured_cascade(const Physics *physics, const Field *velocity, const Means *means)
{
    if (!diffuses(physics, velocity))
        return (Cascade){physics->is_2d, INFINITY, sqrt(2 * means->enstrophy)};
    return cascade_of(physics, velocity,
                      physics->is_2d ? means->enstrophy_dissipation
                                     : means->dissipation + means->hyperviscous_dissipation);
}

/* Returns whether it warned. */
static bool check_field(const Flow *flow, const Cascade *cascade, const Field *field, Log log)
{
    const Physics *physics = &flow->settings.physics;
    const double kmax = largest_wavenumber(&flow->modes);
    if (is_modelled(physics, field) || kmax == 0 || cascade->fastest == 0)
        return false;
    if (!diffuses(physics, field)) {
        if (field->first != VELOCITY_FIELD)
            warn_of_no_diffusion(physics, field, log);
        else if (flow->settings.grid.dealias == PHASE_SHIFT)
            warn_of_aliases(log);
        return true;
    }
    const double resolution = kmax / last_wavenumber(physics, cascade, field);
    if (resolution >= 1)
        return false;
    if (field->first == VELOCITY_FIELD && hyperviscosity_of(physics, field) == 0)
        log_line(log,
                 "warning: kmax·η is %.3f at t = %g. Below 1 the smallest eddies are not resolved: "
                 "raise the grid or the viscosity",
                 rounded_down(resolution), flow->now.time);
    else
        log_line(log,
                 "warning: %s is not resolved at t = %g: kmax times its smallest scale is %.3f, "
                 "which is below 1. Raise the grid or %s",
                 field->phrase, flow->now.time, rounded_down(resolution),
                 remedy_for(physics, field));
    return true;
}

void warn_of_resolution(Flow *flow, const Means *means, const Budgets *budgets)
{
    const Physics *physics = &flow->settings.physics;
    const Cascade cascade = measured_cascade(physics, flow->fields.at, means);
    bool *is_unresolved = flow->diagnostics.resolution.is_unresolved;
    FOR_EACH_FIELD(field, &flow->fields)
        if (isnormal(budgets->amounts[field->first]) && !is_unresolved[field->first] &&
            !is_judged_by_tail(physics, field))
            is_unresolved[field->first] = check_field(flow, &cascade, field, flow->log);
}
