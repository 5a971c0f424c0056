#include "solver/chebyshev/series.h"

#include "solver/flow/diagnostics.h"

/* Against conduction between the walls' present means. In a steady state between sealed walls all
 * four agree. */
static void add_nusselt_numbers(const Flow *flow, const WallMeans *means, NamedMeans *named)
{
    const Physics *physics = &flow->settings.physics;
    const int field = buoyancy_field(physics);
    const double gap = flow->settings.grid.length[X];
    if (buoyancy_slope(physics, gap) == 0)
        return;
    const double *values = means->profiles[field].values;
    /* With no difference to conduct along, the first and the last are 0, and the others 1. */
    const double gradient =
        values[LOWER] == values[UPPER] ? INFINITY : (values[LOWER] - values[UPPER]) / gap;
    const double conducted = physics->buoyancy.diffusivity * gradient;
    const double *slopes = means->profiles[field].slopes;
    const WallBudget *energy = &means->budgets[VELOCITY_FIELD];
    const WallBudget *variance = &means->budgets[field];
    means_add(named, "nusselt", -(slopes[0] + slopes[1]) / (2 * gradient));
    means_add(named, "nusselt_flux", 1 + energy->production / conducted);
    means_add(named, "nusselt_viscous",
              1 + (energy->dissipation - energy->injection - energy->other) / conducted);
    means_add(named, "nusselt_thermal",
              (variance->dissipation - variance->other) / (2 * conducted * gradient));
}

static void add_scalar(const Flow *flow, const Field *field, const WallMeans *means,
                       NamedMeans *named)
{
    const WallBudget *budget = &means->budgets[field->first];
    if (field->is_own) {
        means_add_scalar_term(named, field, PLAIN_MEAN, "mean", means->profiles[field->first].mean);
        means_add_scalar_term(named, field, AMOUNT, "variance", budget->amount);
        means_add_scalar_term(named, field, RESIDUAL, "residual", 0);
    } else {
        means_add_scalar(named, field,
                         (ScalarBudget){budget->amount, budget->dissipation, budget->production});
    }
    if (is_prescribed(&flow->settings.forcing))
        means_add_scalar_term(named, field, SOURCE, "injection", budget->injection);
    else
        means_add_term(named, field->first, SOURCE, NULL, budget->injection);
    means_add_scalar_term(named, field, PLAIN_MEAN, "flux_lower",
                          means->fluxes[field->first][LOWER]);
    means_add_scalar_term(named, field, PLAIN_MEAN, "flux_upper",
                          means->fluxes[field->first][UPPER]);
}

void name_wall_means(const Flow *flow, const WallMeans *means, NamedMeans *named)
{
    const Physics *physics = &flow->settings.physics;
    const WallBudget *energy = &means->budgets[VELOCITY_FIELD];
    means_add_clock(named, flow);
    means_add_term(named, VELOCITY_FIELD, AMOUNT, "energy", energy->amount);
    means_add(named, "enstrophy", means->enstrophy);
    means_add_term(named, VELOCITY_FIELD, SINK, "dissipation", energy->dissipation);
    means_add_steps(named, flow);
    means_add_term(named, VELOCITY_FIELD, SOURCE, "injection", energy->injection);
    means_add_term(named, VELOCITY_FIELD, RESIDUAL, "budget_residual", 0);
    means_add(named, "divergence", means->divergence);
    means_add(named, "bulk_velocity", means->profiles[Y].mean);
    means_add(named, "pressure_gradient", means->pressure_gradient);
    means_add(named, "friction_velocity", means->friction_velocity);
    means_add(named, "friction_velocity_lower", means->wall_friction[LOWER]);
    means_add(named, "friction_velocity_upper", means->wall_friction[UPPER]);
    means_add(named, "reynolds_tau",
              means->friction_velocity * means->friction_depth / physics->viscosity);
    if (physics->buoyancy.present) {
        means_add_term(named, VELOCITY_FIELD, SOURCE, "buoyancy_flux", energy->production);
        add_nusselt_numbers(flow, means, named);
    }
    FOR_EACH_FIELD(field, &flow->fields)
        if (!field->is_solenoidal)
            add_scalar(flow, field, means, named);
}
