#include "solver/walls_columns.h"

static void add(NamedMeans *named, const char *name, double value)
{
    named_means_add(named, name, "", value);
}

/* In a steady state all four agree. */
static void add_nusselt_numbers(const Flow *flow, const WallMeans *means, NamedMeans *named)
{
    const Physics *physics = &flow->settings.physics;
    const int field = buoyancy_field(physics);
    const double *values = physics->buoyancy.wall_values;
    if (values[0] == values[1])
        return;
    const double gradient = (values[0] - values[1]) / flow->settings.grid.length[X];
    const double conducted = physics->buoyancy.diffusivity * gradient;
    const double *slopes = means->profiles[field].slopes;
    const WallAccount *energy = &means->accounts[VELOCITY_FIELD];
    add(named, "nusselt", -(slopes[0] + slopes[1]) / (2 * gradient));
    add(named, "nusselt_flux", 1 + energy->production / conducted);
    add(named, "nusselt_viscous", 1 + (energy->dissipation - energy->injection) / conducted);
    add(named, "nusselt_thermal", means->accounts[field].dissipation / (2 * conducted * gradient));
}

void list_wall_means(const Flow *flow, const WallMeans *means, const Budget *budget,
                     NamedMeans *named)
{
    const Physics *physics = &flow->settings.physics;
    const WallAccount *energy = &means->accounts[VELOCITY_FIELD];
    named->count = 0;
    named->total_dissipation = energy->dissipation;
    add(named, "step", (double)flow->now.steps);
    add(named, "time", flow->now.time);
    add(named, "energy", energy->amount);
    /* With no flow through the walls, <ω.ω> is <grad u : grad u>. */
    add(named, "enstrophy", energy->dissipation / (2 * physics->viscosity));
    add(named, "dissipation", energy->dissipation);
    add(named, "time_step", flow->now.last_step);
    add(named, "cfl", flow->now.last_cfl);
    add(named, "injection", energy->injection);
    add(named, "budget_residual", budget->residuals[VELOCITY_FIELD]);
    add(named, "divergence", means->divergence);
    add(named, "bulk_velocity", means->profiles[Y].mean);
    add(named, "pressure_gradient", means->pressure_gradient);
    add(named, "friction_velocity", means->friction_velocity);
    add(named, "reynolds_tau",
        means->friction_velocity * flow->settings.grid.length[X] / (2 * physics->viscosity));
    if (physics->buoyancy.present) {
        add(named, "buoyancy_flux", energy->production);
        add_nusselt_numbers(flow, means, named);
    }
    for (int field = buoyancy_field(physics); field < field_count(physics); field++) {
        const char *name = field_name(physics, field);
        const WallAccount *account = &means->accounts[field];
        named_means_add(named, name, "_variance", account->amount);
        named_means_add(named, name, "_dissipation", account->dissipation);
        named_means_add(named, name, "_production", account->production);
        named_means_add(named, name, "_residual", budget->residuals[field]);
        if (is_prescribed(&flow->settings.forcing))
            named_means_add(named, name, "_injection", account->injection);
    }
}
