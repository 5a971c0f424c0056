/* The starts that are random fields: `initial.kind: spectrum`, and `initial.magnetic`. */
#include "base/ranks.h"
#include "case/spectrum_table.h"
#include "flow/start.h"
#include "run/flow_run.h"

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

static Status find_spectrum(const Run *run, Spectrum *spectrum)
{
    const Case *settings = run->settings;
    *spectrum = (Spectrum){.model = settings->initial.model};
    return *settings->initial.path ? agree(run->comm, read_table(settings, spectrum)) : OK;
}

Status spectrum_check(const Run *run)
{
    Spectrum spectrum;
    const Status status = find_spectrum(run, &spectrum);
    free(spectrum.points);
    return status;
}

Status start_from_spectrum(FlowRun *run)
{
    Spectrum spectrum;
    Status status = find_spectrum(run->run, &spectrum);
    if (status == OK && spectrum.count > 0)
        run_say(run->run, "starting from the %d rows of %s, with k from %g to %g", spectrum.count,
                run->settings->initial.path, spectrum.points[0].k,
                spectrum.points[spectrum.count - 1].k);
    if (status == OK)
        status =
            flow_start_spectrum(run->flow, VELOCITY_FIELD, &spectrum, run->settings->initial.seed);
    free(spectrum.points);
    return status;
}

Status seed_magnetic_field(FlowRun *run)
{
    const Case *settings = run->settings;
    if (!settings->flow.physics.magnetic.present)
        return OK;
    double square = 0;
    TRY(flow_mean_square(run->flow, MAGNETIC_FIELD, &square));
    const double *mean = settings->flow.physics.magnetic.mean;
    if (square == 0 && settings->initial.has_magnetic_seed)
        return flow_start_spectrum(run->flow, MAGNETIC_FIELD,
                                   &(Spectrum){.model = settings->initial.magnetic},
                                   settings->initial.seed);
    if (settings->initial.has_magnetic_seed)
        run_say(run->run, "note: the start has a magnetic field, so initial.magnetic adds none");
    else if (square == 0 && mean[X] == 0 && mean[Y] == 0 && mean[Z] == 0)
        run_say(run->run, "note: the magnetic field is zero and will stay so; "
                          "initial.magnetic.energy gives it a seed");
    return OK;
}
