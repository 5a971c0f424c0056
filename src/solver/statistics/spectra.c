/* Each field's spectra, and the transfer and the flux that its nonlinear term causes. */
#include "platform/base/ranks.h"
#include "solver/flow/evaluate.h"
#include "solver/statistics/shell_sums.h"
#include "solver/statistics/spectra_kernels.h"
#include "solver/statistics/statistics.h"

#include <string.h>

#define LORENTZ "lorentz_"

static const Axes SHELLS = {{"k"}};

/* What each kind of field has beside its spectrum and its transfer: a factor times a sum. */
static const struct {
    const char *name;
    double factor;
    SpectraKind kind;
    int sum;
} FURTHER[] = {
    {"enstrophy_transfer", 1, OF_VELOCITY_2D, SHELL_ENSTROPHY_TRANSFER},
    {"helicity_spectrum", 1, OF_VELOCITY, SHELL_HELICITY},
    {"toroidal_spectrum", 0.5, OF_VELOCITY, SHELL_TOROIDAL},
    {"poloidal_spectrum", 0.5, OF_VELOCITY, SHELL_POLOIDAL},
    {"magnetic_helicity_spectrum", 1, OF_MAGNETIC, SHELL_HELICITY},
};

static SpectraKind kind_of(const Field *field)
{
    if (field->first == VELOCITY_FIELD)
        return field->count == 2 ? OF_VELOCITY_2D : OF_VELOCITY;
    return field->count == 3 ? OF_MAGNETIC : OF_PLAIN;
}

static void list_transfer(Sample *sample, const char *prefix)
{
    sample_add_along(sample, prefix, "transfer", SHELLS);
    sample_add_along(sample, prefix, "flux", SHELLS);
}

static void list(const Modes *modes, const Physics *physics, Sample *sample)
{
    (void)modes;
    const FieldTable table = built_in_fields(physics);
    FOR_EACH_FIELD(field, &table) {
        sample_add_along(sample, prefix_of(field).text, "spectrum", SHELLS);
        list_transfer(sample, prefix_of(field).text);
        for (int i = 0; i < COUNT_OF(FURTHER); i++)
            if (FURTHER[i].kind == kind_of(field))
                sample_add_along(sample, FURTHER[i].name, "", SHELLS);
    }
    if (physics->magnetic.present)
        list_transfer(sample, LORENTZ);
    if (physics->is_2d)
        sample_add_along(sample, "enstrophy_", "flux", SHELLS);
}

/* The shells' sums in each of this rank's rows. */
typedef struct {
    double *all; /* on the device */
    double *one; /* on the host */
} RowSums;

/* Sets `values` to factor × one of the sums, per unit of wavenumber. */
static Status density(const Flow *flow, RowSums sums, int sum, double factor, double *values)
{
    const Modes *modes = &flow->modes;
    const int shells = shell_count(modes);
    const size_t bytes = shell_table_bytes(modes, modes->rows.count);
    const char *rows = (const char *)sums.all + sum * bytes;
    TRY(agree(flow->comm, device_copy_now(flow->device, sums.one, rows, bytes)));
    TRY(reduce_planes(flow->comm, sums.one, modes->rows.count, shells, 0, values));
    for (int shell = 0; shell < shells; shell++)
        values[shell] *= factor / shell_width(modes);
    return OK;
}

/* In one pass over its modes, with its nonlinear term in the rate. */
static Status measure_field(Flow *flow, const Field *field, RowSums sums, const Sample *sample)
{
    const Modes *modes = &flow->modes;
    const ShellGathering gathering = {kind_of(field),
                                      *modes,
                                      flow_field(flow, flow->state, field->first),
                                      flow_field(flow, flow->rate, field->first),
                                      field->count,
                                      shell_count(modes),
                                      sums.all};
    const Index places = {1, modes->rows.count, gathering.shells};
    TRY(agree(flow->comm,
              gather_spectra(flow->device, flow->settings.precision, places, &gathering)));

    TRY(density(flow, sums, SHELL_SQUARE, 0.5,
                sample_values(sample, prefix_of(field).text, "spectrum")));
    TRY(density(flow, sums, SHELL_TRANSFER, 1,
                sample_values(sample, prefix_of(field).text, "transfer")));
    for (int i = 0; i < COUNT_OF(FURTHER); i++)
        if (FURTHER[i].kind == kind_of(field))
            TRY(density(flow, sums, FURTHER[i].sum, FURTHER[i].factor,
                        sample_values(sample, FURTHER[i].name, "")));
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

/* The velocity's transfers arrive with the Lorentz force's in them, and leave as advection's. */
static Status split_off_lorentz(Flow *flow, const Field *velocity, RowSums sums,
                                const Sample *sample)
{
    const double *transfer = sample_values(sample, prefix_of(velocity).text, "transfer");
    double *lorentz = sample_values(sample, LORENTZ, "transfer");
    const int shells = shell_count(&flow->modes);
    memcpy(lorentz, transfer, shells * sizeof *lorentz);
    TRY(flow_terms(flow, ADVECTION));
    TRY(measure_field(flow, velocity, sums, sample));
    for (int shell = 0; shell < shells; shell++)
        lorentz[shell] -= transfer[shell];
    integrate_flux(&flow->modes, sample, LORENTZ);
    return OK;
}

static Status measure(Flow *flow, const Sample *sample, Pool *pool)
{
    const Physics *physics = &flow->settings.physics;
    const size_t bytes = shell_table_bytes(&flow->modes, flow->modes.rows.count);
    const RowSums sums = {pool_take(pool, MAX_SHELL_SUMS * bytes), pool_take_host(pool, bytes)};
    TRY(agree(flow->comm, pool->status));

    const FieldTable table = built_in_fields(physics);
    /* The gradient that the velocity's term is off by does no work. */
    TRY(flow_advection(flow));
    FOR_EACH_FIELD(field, &table)
        TRY(measure_field(flow, field, sums, sample));
    if (physics->magnetic.present)
        TRY(split_off_lorentz(flow, &flow->fields.at[0], sums, sample));
    FOR_EACH_FIELD(field, &table)
        integrate_flux(&flow->modes, sample, prefix_of(field).text);
    if (physics->is_2d)
        integrate_flux(&flow->modes, sample, "enstrophy_");
    return OK;
}

static Bytes bytes(const Modes *modes, const Physics *physics)
{
    (void)physics;
    const size_t own = shell_table_bytes(modes, modes->rows.count);
    /* reduce_planes gathers every rank's rows. */
    return (Bytes){MAX_SHELL_SUMS * own, own + shell_table_bytes(modes, modes->count[Y])};
}

const Statistic spectra = {list, measure, bytes};
