#include "solver/fourier/resolution.h"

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

/* What the built-in physics gives each of its fields. */
typedef struct {
    int field;
    bool is_magnetic;
    double diffusivity;
    Hyperviscosity hyperviscosity;
} Diffusion;

typedef struct {
    int equation_count;
    Diffusion equations[MAX_FIELDS];
} Diffusions;

static Diffusions diffusions_of(const Physics *physics)
{
    const FieldTable table = field_table(physics);
    Diffusions all = {0};
    FOR_EACH_FIELD(field, &table)
        if (!field->is_own)
            all.equations[all.equation_count++] = (Diffusion){
                field->first, field->is_solenoidal && field->first > 0, field->diffusivity,
                field->first == 0 || physics->hyperviscosity.acts_on_all ? physics->hyperviscosity
                                                                         : (Hyperviscosity){0}};
    return all;
}

static double strain_at(const Cascade *cascade, double k)
{
    return fmin(cbrt(cascade->flux * (cascade->is_2d ? 1 : k * k)), cascade->fastest);
}

static double diffusion_at(const Diffusion *equation, double k)
{
    return equation->diffusivity * k * k +
           equation->hyperviscosity.coefficient * pow(k, 2 * equation->hyperviscosity.order);
}

static bool diffuses(const Diffusion *equation)
{
    return diffusion_at(equation, 1) > 0;
}

/* Where diffusion overtakes the strain: 1 over Kolmogorov's, Batchelor's or Corrsin's scale. */
static double last_wavenumber(const Cascade *cascade, const Diffusion *equation)
{
    double low = 1e-15;
    double high = 1e15;
    for (int round = 0; round < 40; round++) {
        const double k = sqrt(low * high);
        *(diffusion_at(equation, k) < strain_at(cascade, k) ? &low : &high) = k;
    }
    return high;
}

static Cascade cascade_of(const FlowSettings *settings, const Diffusions *system, double flux)
{
    Cascade cascade = {settings->physics.is_2d, flux, INFINITY};
    cascade.fastest = strain_at(&cascade, last_wavenumber(&cascade, &system->equations[0]));
    return cascade;
}

static const char *name_of(const Physics *physics, const Diffusion *equation)
{
    const FieldTable table = field_table(physics);
    return field_with(&table, equation->field)->phrase;
}

/* A subgrid model stands for the small scales of all but the magnetic field. */
static bool is_modelled(const Physics *physics, const Diffusion *equation)
{
    return physics->les.model != NO_SUBGRID_MODEL && !equation->is_magnetic;
}

static void warn_of_no_diffusion(const Physics *physics, const Diffusion *equation, Log log)
{
    log_line(log,
             "warning: %s has no diffusion, so no grid resolves it and it piles up at the cut-off. "
             "Give it a diffusivity%s",
             name_of(physics, equation),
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

static const char *remedy_for(const Diffusion *equation)
{
    if (equation->hyperviscosity.coefficient > 0)
        return "physics.hyperviscosity.coefficient";
    return equation->field == VELOCITY_FIELD ? "the viscosity" : "its diffusivity";
}

void warn_of_coarse_axis(const Modes *modes, Log log)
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
    if (cutoffs[finest] > COARSE * kmax)
        log_line(log,
                 "warning: the grid is far coarser along %c, where wavenumbers end at %g, than "
                 "along %c, where they reach %g. kmax, and so kmax·η and physics.kmax_eta, follow "
                 "the coarsest axis",
                 'x' + coarsest, kmax, 'x' + finest, cutoffs[finest]);
}

/* ---- Before a run ---- */

/* The largest flux under which the field is resolved. */
static double bearable_flux(const FlowSettings *settings, const Diffusions *system,
                            const Diffusion *equation, double kmax)
{
    double low = 1e-100;
    double high = 1e100;
    for (int round = 0; round < 40; round++) {
        const double flux = sqrt(low * high);
        const Cascade cascade = cascade_of(settings, system, flux);
        *(last_wavenumber(&cascade, equation) <= kmax ? &low : &high) = flux;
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

static void describe_field(const FlowSettings *settings, const Modes *modes,
                           const Diffusions *system, const Diffusion *equation, Log log)
{
    const Physics *physics = &settings->physics;
    const char *name = name_of(physics, equation);
    const double kmax = largest_wavenumber(modes);
    const bool is_plain =
        equation->field == VELOCITY_FIELD && equation->hyperviscosity.coefficient == 0;
    log_line(log, "             %s is %s while the %sdissipation is at most %.3g",
             is_plain ? "kmax·η" : name, is_plain ? "at least 1" : "resolved",
             physics->is_2d ? "enstrophy's " : "", bearable_flux(settings, system, equation, kmax));
    const Cascade cascade = cascade_of(settings, system, expected_flux(settings, modes));
    const double resolution = kmax / last_wavenumber(&cascade, equation);
    /* physics.kmax_eta: 1 gives 1, to the search's error. */
    if (resolution < 1 - 1e-9)
        log_line(log,
                 "warning: at this power %s will not be resolved: kmax times its smallest scale "
                 "comes to %.3f, which is below 1. Raise the grid or %s",
                 name, rounded_down(resolution), remedy_for(equation));
}

void describe_resolution(const FlowSettings *settings, Log log)
{
    const Physics *physics = &settings->physics;
    const Modes modes = modes_of(&settings->grid, settings->precision, 1, 0);
    const Diffusions system = diffusions_of(physics);
    for (int i = 0; i < system.equation_count && largest_wavenumber(&modes) > 0; i++) {
        const Diffusion *equation = &system.equations[i];
        if (is_modelled(physics, equation))
            log_line(log, "             the subgrid model stands for the small scales of %s",
                     name_of(physics, equation));
        else if (diffuses(equation))
            describe_field(settings, &modes, &system, equation, log);
        else if (equation->field == VELOCITY_FIELD && settings->grid.dealias == PHASE_SHIFT)
            warn_of_aliases(log);
        else if (equation->field == VELOCITY_FIELD)
            log_line(log, "             without viscosity, energy gathers at the cut-off");
        else
            warn_of_no_diffusion(physics, equation, log);
    }
    warn_of_coarse_axis(&modes, log);
}

/* ---- During a run ---- */

/* Without viscosity nothing measures the flux, but the vorticity still gives the strain. */
static Cascade measured_cascade(const Flow *flow, const Diffusions *system, const Means *means)
{
    if (!diffuses(&system->equations[0]))
        return (Cascade){flow->settings.physics.is_2d, INFINITY, sqrt(2 * means->enstrophy)};
    return cascade_of(&flow->settings, system,
                      flow->settings.physics.is_2d
                          ? means->enstrophy_dissipation
                          : means->dissipation + means->hyperviscous_dissipation);
}

/* Returns whether it warned. */
static bool check_field(const Flow *flow, const Cascade *cascade, const Diffusion *equation,
                        Log log)
{
    const Physics *physics = &flow->settings.physics;
    const double kmax = largest_wavenumber(&flow->modes);
    if (is_modelled(physics, equation) || kmax == 0 || cascade->fastest == 0)
        return false;
    if (!diffuses(equation)) {
        if (equation->field != VELOCITY_FIELD)
            warn_of_no_diffusion(physics, equation, log);
        else if (flow->settings.grid.dealias == PHASE_SHIFT)
            warn_of_aliases(log);
        return true;
    }
    const double resolution = kmax / last_wavenumber(cascade, equation);
    if (resolution >= 1)
        return false;
    if (equation->field == VELOCITY_FIELD && equation->hyperviscosity.coefficient == 0)
        log_line(log,
                 "warning: kmax·η is %.3f at t = %g. Below 1 the smallest eddies are not resolved: "
                 "raise the grid or the viscosity",
                 rounded_down(resolution), flow->now.time);
    else
        log_line(log,
                 "warning: %s is not resolved at t = %g: kmax times its smallest scale is %.3f, "
                 "which is below 1. Raise the grid or %s",
                 name_of(physics, equation), flow->now.time, rounded_down(resolution),
                 remedy_for(equation));
    return true;
}

void warn_of_resolution(Flow *flow, const Means *means, const Budgets *budgets)
{
    const Diffusions all = diffusions_of(&flow->settings.physics);
    const Diffusions *system = &all;
    const Cascade cascade = measured_cascade(flow, system, means);
    bool *is_unresolved = flow->diagnostics.resolution.is_unresolved;
    for (int i = 0; i < system->equation_count; i++) {
        const Diffusion *equation = &system->equations[i];
        const double amount = budgets->amounts[equation->field];
        if (isnormal(amount) && !is_unresolved[equation->field])
            is_unresolved[equation->field] = check_field(flow, &cascade, equation, flow->log);
    }
}
