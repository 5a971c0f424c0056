#include "solver/chebyshev/profiles.h"

#include "platform/base/points.h"
#include "platform/base/ranks.h"
#include "solver/flow/diagnostics.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    char text[QUANTITY_NAME_SIZE];
} Name;

static const char *const SPECTRA[] = {[Y] = "spectra_y/", [Z] = "spectra_z/"};
static const char *const WAVENUMBERS[] = {[Y] = "ky", [Z] = "kz"};

/* A scalar's mean keeps its name, and any other profile gives way to it. */
static Name profile_name(const Physics *physics, const char *first, const char *second)
{
    Name name;
    size_t length = snprintf(name.text, sizeof name.text, "%s%s", first, second);
    for (; field_named(physics, name.text) >= 0; length++)
        memcpy(name.text + length, "_", 2);
    return name;
}

/* Of two components, or of a scalar with itself or with u. Any other pair has an empty name. */
static Name product_name(const Physics *physics, int a, int b)
{
    if (b < component_count(physics))
        return profile_name(physics, field_name(physics, a), field_name(physics, b));
    if (a != b && a != X)
        return (Name){""};
    return profile_name(physics, field_name(physics, b), a == b ? "_variance" : "_flux");
}

void profiles_list(const FlowSettings *settings, Sample *sample)
{
    const Physics *physics = &settings->physics;
    const Modes modes = modes_of(&settings->grid, settings->precision, 1, 0);
    const Axes across = {{"x"}};
    *sample = (Sample){0};
    sample_add(sample, "time", "", (Shape){0});
    sample_add(sample, "energy", "", (Shape){0});
    sample_add(sample, "dissipation", "", (Shape){0});
    sample_add_axis(sample, "x", settings->grid.n[X]);
    sample_add_axis(sample, "weights", settings->grid.n[X]);
    for (int axis = Y; axis <= last_axis(&settings->grid); axis++)
        sample_add_axis(sample, WAVENUMBERS[axis], modes.cut[axis] + 1);
    sample_add(sample, "friction_velocity", "", (Shape){0});
    sample_add(sample, "viscosity", "", (Shape){0});
    sample_add_along(sample, "profiles/", profile_name(physics, "shear", "").text, across);
    for (int b = 0; b < field_count(physics); b++) {
        sample_add_along(sample, "profiles/", field_name(physics, b), across);
        for (int a = 0; a <= b; a++)
            if (*product_name(physics, a, b).text)
                sample_add_along(sample, "profiles/", product_name(physics, a, b).text, across);
        for (int axis = Y; axis <= last_axis(&settings->grid); axis++)
            sample_add_along(sample, SPECTRA[axis], field_name(physics, b),
                             (Axes){{"x", WAVENUMBERS[axis]}});
    }
}

/* Leaves it in the memory's spectrum_here. Each rank goes on with the sums of the one before it, so
 * their bits do not depend on the rank count. */
static Status find_spectrum(Flow *flow, const WallPair *pair, int axis)
{
    const WallMemory *memory = wall_memory(flow);
    const Index extent = {1, flow->modes.grid.n[X], flow->modes.cut[axis] + 1};
    const int count = (int)(extent.j * extent.k);
    const size_t bytes = count * sizeof(double);
    const int rank = rank_of(flow->comm);
    const int last = rank_count(flow->comm) - 1;
    double *sums = memory->spectrum_here;
    memset(sums, 0, bytes);
    if (rank > 0)
        MPI_Recv(sums, count, MPI_DOUBLE, rank - 1, 0, flow->comm, MPI_STATUS_IGNORE);
    TRY(device_copy(flow->device, memory->spectrum, sums, bytes));
    TRY((axis == Y ? add_y_spectrum : add_z_spectrum)(flow->device, flow->settings.precision,
                                                      extent, pair));
    TRY(device_copy_now(flow->device, sums, memory->spectrum, bytes));
    if (rank < last)
        MPI_Send(sums, count, MPI_DOUBLE, rank + 1, 0, flow->comm);
    MPI_Bcast(sums, count, MPI_DOUBLE, last, flow->comm);
    return OK;
}

static Status measure_product(Flow *flow, int a, int b, const Sample *sample)
{
    const WallMemory *memory = wall_memory(flow);
    const Modes *modes = &flow->modes;
    const Physics *physics = &flow->settings.physics;
    const size_t nx = modes->grid.n[X];
    WallPair pair;
    TRY(walls_pair(flow, state_field(flow, a), state_field(flow, b), &pair));
    for (int axis = a == b ? last_axis(&modes->grid) : Y; axis >= Y; axis--) {
        TRY(find_spectrum(flow, &pair, axis));
        if (a == b)
            memcpy(sample_values(sample, SPECTRA[axis], field_name(physics, a)),
                   memory->spectrum_here, nx * (modes->cut[axis] + 1) * sizeof(double));
    }
    double *profile = sample_values(sample, "profiles/", product_name(physics, a, b).text);
    for (size_t plane = 0; plane < nx; plane++) {
        profile[plane] = 0;
        for (int my = modes->cut[Y]; my >= 0; my--)
            profile[plane] += memory->spectrum_here[plane * (modes->cut[Y] + 1) + my];
    }
    return OK;
}

static void evaluate(const Modes *modes, const double *series, double *values)
{
    for (int plane = 0; plane < modes->grid.n[X]; plane++)
        values[plane] = chebyshev_value(series, modes->count[X], modes->grid.n[X], plane);
}

static Status measure_averages(Flow *flow, const Sample *sample)
{
    const WallMemory *memory = wall_memory(flow);
    const Modes *modes = &flow->modes;
    const Physics *physics = &flow->settings.physics;
    MeanProfile profile;
    for (int field = 0; field < field_count(physics); field++) {
        TRY(walls_mean_profile(flow, state_field(flow, field), &profile));
        evaluate(modes, memory->series,
                 sample_values(sample, "profiles/", field_name(physics, field)));
    }
    TRY(walls_differentiate(flow, state_field(flow, Y), memory->terms));
    TRY(walls_mean_profile(flow, memory->terms, &profile));
    evaluate(modes, memory->series,
             sample_values(sample, "profiles/", profile_name(physics, "shear", "").text));
    return OK;
}

Status profiles_measure(Flow *flow, const Sample *sample)
{
    TRY(flow_measure(flow));
    const Modes *modes = &flow->modes;
    const Physics *physics = &flow->settings.physics;
    for (int plane = 0; plane < modes->grid.n[X]; plane++) {
        sample_values(sample, "x", "")[plane] = point_position(&modes->grid, X, plane);
        sample_values(sample, "weights", "")[plane] = plane_weight(&modes->grid, plane);
    }
    for (int axis = Y; axis <= last_axis(&modes->grid); axis++)
        sample_space_evenly(sample, WAVENUMBERS[axis], 0, modes->unit[axis]);
    static const char *const SHARED[] = {"time", "energy", "dissipation", "friction_velocity"};
    for (int i = 0; i < COUNT_OF(SHARED); i++)
        *sample_values(sample, SHARED[i], "") = named_mean(&flow->diagnostics.means, SHARED[i]);
    *sample_values(sample, "viscosity", "") = physics->viscosity;
    for (int b = 0; b < field_count(physics); b++)
        for (int a = 0; a <= b; a++)
            if (*product_name(physics, a, b).text)
                TRY(measure_product(flow, a, b, sample));
    return measure_averages(flow, sample);
}
