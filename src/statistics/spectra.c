/* Each field's spectrum, and the transfer and the flux that its nonlinear term causes. */
#include "flow/shell_sums.h"
#include "statistics/derived.h"
#include "statistics/families.h"
#include "statistics/statistics.h"

#define LORENTZ "lorentz_"

static const Axes SHELLS = {{"k"}};

static void list_transfer(Sample *sample, const char *prefix)
{
    sample_add_along(sample, prefix, "transfer", SHELLS);
    sample_add_along(sample, prefix, "flux", SHELLS);
}

static void list(const Modes *modes, const Physics *physics, Sample *sample)
{
    sample_add_axis(sample, "k", shell_count(modes));
    const Families families = families_of(physics);
    for (int i = 0; i < families.count; i++) {
        sample_add_along(sample, families.at[i].prefix, "spectrum", SHELLS);
        list_transfer(sample, families.at[i].prefix);
    }
    if (physics->magnetic.present)
        list_transfer(sample, LORENTZ);
}

/* factor × <state.other> of a family, per unit of wavenumber. */
static Status density(Flow *flow, const Family *family, void *other, double factor, double *values)
{
    TRY(shell_sums(flow, flow_field(flow, flow->state, family->field),
                   flow_field(flow, other, family->field), family->count, values));
    for (int shell = 0; shell < shell_count(&flow->modes); shell++)
        values[shell] *= factor / shell_width(&flow->modes);
    return OK;
}

static void integrate_flux(const Modes *modes, const Sample *sample, const char *prefix)
{
    const double *transfer = sample_values(sample, prefix, "transfer");
    double *flux = sample_values(sample, prefix, "flux");
    double loss = 0;
    for (int shell = 0; shell < shell_count(modes); shell++) {
        loss -= transfer[shell] * shell_width(modes);
        flux[shell] = loss;
    }
}

/* The velocity's transfer arrives with the Lorentz force's in it, and leaves as advection's. */
static Status split_off_lorentz(Flow *flow, const Family *velocity, const Sample *sample)
{
    double *transfer = sample_values(sample, velocity->prefix, "transfer");
    double *lorentz = sample_values(sample, LORENTZ, "transfer");
    const int shells = shell_count(&flow->modes);
    for (int shell = 0; shell < shells; shell++)
        lorentz[shell] = transfer[shell];
    TRY(derive_self_advection(flow));
    TRY(density(flow, velocity, flow->rate, 1, transfer));
    for (int shell = 0; shell < shells; shell++)
        lorentz[shell] -= transfer[shell];
    integrate_flux(&flow->modes, sample, LORENTZ);
    return OK;
}

static Status measure(Flow *flow, const Sample *sample)
{
    sample_space_evenly(sample, "k", 0, shell_width(&flow->modes));
    const Families families = families_of(&flow->settings.physics);
    /* The gradient that the velocity's term is off by does no work. */
    TRY(flow_advection(flow));
    for (const Family *family = families.at; family < families.at + families.count; family++) {
        const char *prefix = family->prefix;
        TRY(density(flow, family, flow->state, 0.5, sample_values(sample, prefix, "spectrum")));
        TRY(density(flow, family, flow->rate, 1, sample_values(sample, prefix, "transfer")));
    }
    if (flow->settings.physics.magnetic.present)
        TRY(split_off_lorentz(flow, &families.at[0], sample));
    for (int i = 0; i < families.count; i++)
        integrate_flux(&flow->modes, sample, families.at[i].prefix);
    return OK;
}

static Bytes bytes(const Modes *modes, const Physics *physics)
{
    (void)physics;
    return shell_sums_bytes(modes);
}

const Statistic spectra = {list, measure, bytes};
