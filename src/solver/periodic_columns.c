#include "solver/periodic_columns.h"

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
}
