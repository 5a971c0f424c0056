#include "solver/fourier/means.h"

#include "platform/base/ranks.h"
#include "solver/fourier/means_kernels.h"
#include "solver/fourier/update.h"
#include "spectral/equations/buoyancy.h"
#include "spectral/modes/shells.h"

typedef Status (*MeansKernel)(const Device *, Precision, Index, const MeansWork *, double *);

static Status sum_field(Flow *flow, MeansKernel kernel, const Equation *equation, int sums,
                        int maxima, double *totals)
{
    const MeansWork work = {flow->modes, *equation, flow->state,
                            flow_field(flow, flow->state, equation->field), flow->eddy_viscosity};
    TRY(kernel(flow->device, flow->settings.precision, modes_extent(&flow->modes), &work,
               flow->planes));
    return reduce_planes(flow->comm, flow->planes, flow->modes.rows.count, sums, maxima, totals);
}

static double ratio(double above, double below)
{
    return below == 0 ? 0 : above / below;
}

/* As for isotropic turbulence, from the velocity less its mean. In two dimensions it is the
 * enstrophy that cascades to small scales, and Kraichnan's scale stands for Kolmogorov's. */
static void find_scales(const Flow *flow, const double *totals, Means *means)
{
    const Physics *physics = &flow->settings.physics;
    const bool is_2d = physics->is_2d;
    const double viscosity = physics->viscosity;
    const double speed_squared = totals[VECTOR_FLUCTUATION] / component_count(physics);
    const double strain =
        is_2d ? cbrt(viscosity * totals[VELOCITY_PALINSTROPHY]) : sqrt(totals[VECTOR_CURL]);
    means->integral_scale = ratio((is_2d ? 1 : PI / 4) * totals[VELOCITY_LENGTH], speed_squared);
    means->taylor_scale = sqrt(ratio((is_2d ? 8 : 15) * speed_squared, totals[VECTOR_CURL]));
    means->kolmogorov_scale = sqrt(ratio(viscosity, strain));
    means->reynolds_lambda = ratio(sqrt(speed_squared) * means->taylor_scale, viscosity);
    means->kmax_eta = largest_wavenumber(&flow->modes) * means->kolmogorov_scale;
}

static Status measure_velocity(Flow *flow, const Equation *equation, Means *means)
{
    double totals[VECTOR_SUMS + 1];
    TRY(sum_field(flow, sum_velocity_means, equation, VECTOR_SUMS, 1, totals));
    means->energy = totals[VECTOR_SQUARE] / 2;
    means->enstrophy = totals[VECTOR_CURL] / 2;
    means->dissipation = equation->diffusivity * totals[VECTOR_CURL];
    means->hyperviscous_dissipation = totals[VECTOR_HYPERVISCOUS];
    means->hypoviscous_dissipation = totals[VELOCITY_HYPOVISCOUS];
    means->drag_dissipation = equation->drag * totals[VECTOR_SQUARE];
    means->les_dissipation = totals[VELOCITY_EDDY];
    means->enstrophy_dissipation =
        equation->diffusivity * totals[VELOCITY_PALINSTROPHY] + totals[VELOCITY_HYPERVISCOUS_CURL];
    means->helicity = totals[VECTOR_HELICITY];
    means->divergence = sqrt(totals[VECTOR_DIVERGENCE]);
    find_scales(flow, totals, means);
    return OK;
}

static Status measure_magnetic(Flow *flow, const Equation *equation, Means *means)
{
    double totals[VECTOR_SUMS + 1];
    TRY(sum_field(flow, sum_magnetic_means, equation, VECTOR_SUMS, 1, totals));
    means->magnetic.energy = totals[VECTOR_SQUARE] / 2;
    means->magnetic.dissipation =
        equation->diffusivity * totals[VECTOR_CURL] + totals[VECTOR_HYPERVISCOUS];
    means->magnetic.helicity = totals[VECTOR_HELICITY];
    means->magnetic.cross_helicity = totals[MAGNETIC_CROSS];
    means->magnetic.divergence = sqrt(totals[VECTOR_DIVERGENCE]);
    return OK;
}

static Status measure_scalar(Flow *flow, const Equation *equation, Means *means)
{
    double totals[SCALAR_SUMS];
    TRY(sum_field(flow, sum_scalar_means, equation, SCALAR_SUMS, 0, totals));
    means->fields[equation->field] = (ScalarMeans){
        .mean_square = totals[SCALAR_SQUARE],
        .budget = {.variance = totals[SCALAR_FLUCTUATION],
                   .dissipation = 2 * equation->diffusivity * totals[SCALAR_GRADIENT] +
                                  2 * totals[SCALAR_DAMPED],
                   .production = 2 * totals[SCALAR_SOURCE]}};
    if (equation->is_buoyancy) {
        means->buoyancy_flux = totals[SCALAR_LIFT];
        means->potential_energy =
            ratio(totals[SCALAR_SQUARE], 2 * equation->gradient[upward_axis(&flow->settings.grid)]);
    }
    return OK;
}

static Status add_smagorinsky_losses(Flow *flow, Means *means)
{
    double losses[MAX_FIELDS];
    TRY(pipeline_subgrid_dissipation(flow->pipeline, losses));
    means->les_dissipation = losses[VELOCITY_FIELD];
    FOR_EACH_FIELD(field, &flow->fields)
        if (!field->is_solenoidal)
            means->fields[field->first].budget.dissipation += losses[field->first];
    return OK;
}

Status stage_means(Flow *flow, Means *means)
{
    *means = (Means){0};
    for (int i = 0; i < flow->system.equation_count; i++) {
        const Equation *equation = &flow->system.equations[i];
        if (equation->law == MOMENTUM)
            TRY(measure_velocity(flow, equation, means));
        else if (equation->law == INDUCTION)
            TRY(measure_magnetic(flow, equation, means));
        else
            TRY(measure_scalar(flow, equation, means));
    }
    return flow->settings.physics.les.model == SMAGORINSKY ? add_smagorinsky_losses(flow, means)
                                                           : OK;
}

Status flow_means(Flow *flow, Means *means)
{
    TRY(flow_find_eddy_viscosity(flow));
    if (flow->settings.physics.les.model == SMAGORINSKY)
        TRY(pipeline_products(flow->pipeline, flow->state, NULL));
    return stage_means(flow, means);
}
