#include "run/start/spectrum.h"

#include "platform/base/ranks.h"
#include "run/start/spectrum_table.h"
#include "solver/flow/start.h"

#include <stdlib.h>

static Status read_table(const Case *settings, Spectrum *table)
{
    const Modes modes = modes_of(&settings->flow.grid, settings->flow.precision, 1, 0);
    TRY(spectrum_table_read(settings->initial.path, settings->initial.column, table));
    const int last = last_filled_shell(&modes);
    for (int shell = 1; shell <= last; shell++)
        if (table_density(table, shell * shell_width(&modes)) > 0)
            return OK;
    return FAIL(
        BAD_INPUT,
        "%s has no energy at this grid's wavenumbers, which go from %g to %g. Is box in the "
        "table's unit of length?",
        settings->initial.path, shell_width(&modes), last * shell_width(&modes));
}

static Status find_spectrum(MPI_Comm comm, const Case *settings, Spectrum *spectrum)
{
    *spectrum = (Spectrum){.model = settings->initial.model};
    return *settings->initial.path ? agree(comm, read_table(settings, spectrum)) : OK;
}

Status spectrum_check(MPI_Comm comm, const Case *settings)
{
    Spectrum spectrum;
    const Status status = find_spectrum(comm, settings, &spectrum);
    free(spectrum.points);
    return status;
}

Status start_from_spectrum(const Start *start)
{
    Spectrum spectrum;
    Status status = find_spectrum(start->flow->comm, start->settings, &spectrum);
    if (status == OK && spectrum.count > 0)
        log_line(start->log, "starting from the %d rows of %s, with k from %g to %g",
                 spectrum.count, start->settings->initial.path, spectrum.points[0].k,
                 spectrum.points[spectrum.count - 1].k);
    if (status == OK)
        status = flow_start_spectrum(start->flow, VELOCITY_FIELD, &spectrum,
                                     start->settings->initial.seed);
    free(spectrum.points);
    return status;
}

Status seed_magnetic_field(const Start *start)
{
    const Case *settings = start->settings;
    if (!settings->flow.physics.magnetic.present)
        return OK;
    const int field = magnetic_field(&settings->flow.physics);
    double square = 0;
    TRY(start->flow->basis->mean_square(start->flow,
                                        flow_field(start->flow, start->flow->state, field),
                                        component_count(&start->flow->settings.physics), &square));
    const double *mean = settings->flow.physics.magnetic.mean;
    if (square == 0 && settings->initial.has_magnetic_seed)
        return flow_start_spectrum(start->flow, field,
                                   &(Spectrum){.model = settings->initial.magnetic},
                                   settings->initial.seed);
    if (settings->initial.has_magnetic_seed)
        log_line(start->log, "note: the start has a magnetic field, so initial.magnetic adds none");
    else if (square == 0 && mean[X] == 0 && mean[Y] == 0 && mean[Z] == 0)
        log_line(start->log, "note: the magnetic field is zero and will stay so; "
                             "initial.magnetic.energy gives it a seed");
    return OK;
}
