#include "solver/periodic_columns.h"

#include <string.h>

static void add(NamedMeans *named, const char *name, double value)
{
    named_means_add(named, name, "", value);
}

static void add_scalar(const char *name, const Diagnostics *diagnostics, int field,
                       NamedMeans *named)
{
    const ScalarMeans *means = &diagnostics->means.fields[field];
    named_means_add(named, name, "_variance", means->variance);
    named_means_add(named, name, "_dissipation", means->dissipation);
    named_means_add(named, name, "_production", means->production);
    named_means_add(named, name, "_residual", diagnostics->budget.residuals[field]);
}

static void add_physics(const Case *settings, const Diagnostics *diagnostics, NamedMeans *named)
{
    const Physics *physics = &settings->flow.physics;
    const Means *means = &diagnostics->means;
    if (settings->has_hyperviscosity)
        add(named, "hyperviscous_dissipation", means->hyperviscous_dissipation);
    if (physics->magnetic.present) {
        add(named, "magnetic_energy", means->magnetic.energy);
        add(named, "magnetic_dissipation", means->magnetic.dissipation);
        add(named, "magnetic_helicity", means->magnetic.helicity);
        add(named, "cross_helicity", means->magnetic.cross_helicity);
        add(named, "magnetic_divergence", means->magnetic.divergence);
    }
    if (physics->buoyancy.present) {
        add(named, "potential_energy", means->potential_energy);
        add(named, "buoyancy_flux", means->buoyancy_flux);
    }
    for (int field = buoyancy_field(physics); field < field_count(physics); field++)
        add_scalar(field_name(physics, field), diagnostics, field, named);
}

static bool is_taken(const NamedMeans *named, const char *name)
{
    for (int i = 0; i < named->count; i++)
        if (strcmp(named->names[i], name) == 0)
            return true;
    return false;
}

/* A scalar called `drag` keeps its own drag_dissipation. */
static void add_after_scalars(NamedMeans *named, const char *name, double value)
{
    named_means_add(named, name, is_taken(named, name) ? "_" : "", value);
}

static void add_sinks(const Physics *physics, const Means *means, NamedMeans *named)
{
    if (physics->drag > 0)
        add_after_scalars(named, "drag_dissipation", means->drag_dissipation);
    if (physics->hypoviscosity.coefficient > 0)
        add_after_scalars(named, "hypoviscous_dissipation", means->hypoviscous_dissipation);
    if (physics->les.model != NO_SUBGRID_MODEL)
        add_after_scalars(named, "les_dissipation", means->les_dissipation);
    if (physics->is_2d)
        add_after_scalars(named, "enstrophy_dissipation", means->enstrophy_dissipation);
}

static void add_sources(const Physics *physics, const double *injection, NamedMeans *named)
{
    if (physics->magnetic.present)
        add(named, "magnetic_injection", injection[magnetic_field(physics)]);
    for (int field = buoyancy_field(physics); field < field_count(physics); field++)
        named_means_add(named, field_name(physics, field), "_injection", injection[field]);
}

void diagnostics_list(const Case *settings, const Flow *flow, const Diagnostics *diagnostics,
                      NamedMeans *named)
{
    const Means *means = &diagnostics->means;
    named->count = 0;
    named->total_dissipation = total_dissipation(means);
    add(named, "step", (double)flow->now.steps);
    add(named, "time", flow->now.time);
    add(named, "energy", means->energy);
    add(named, "enstrophy", means->enstrophy);
    add(named, "dissipation", means->dissipation);
    add(named, "helicity", means->helicity);
    add(named, "time_step", flow->now.last_step);
    add(named, "cfl", flow->now.last_cfl);
    if (settings->flow.forcing.kind != UNFORCED)
        add(named, "injection", diagnostics->injection[VELOCITY_FIELD]);
    add(named, "budget_residual", diagnostics->budget.residuals[VELOCITY_FIELD]);
    add(named, "reynolds_lambda", means->reynolds_lambda);
    add(named, "integral_scale", means->integral_scale);
    add(named, "taylor_scale", means->taylor_scale);
    add(named, "kolmogorov_scale", means->kolmogorov_scale);
    add(named, "kmax_eta", means->kmax_eta);
    add(named, "divergence", means->divergence);
    add_physics(settings, diagnostics, named);
    add_sinks(&settings->flow.physics, means, named);
    if (is_prescribed(&settings->flow.forcing))
        add_sources(&settings->flow.physics, diagnostics->injection, named);
}
