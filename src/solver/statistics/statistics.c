#include "solver/statistics/statistics.h"

#include "solver/flow/diagnostics.h"
#include "solver/statistics/moments_kernels.h"
#include "spectral/modes/shells.h"

#include <stdio.h>
#include <string.h>

static const Statistic *const STATISTICS[] = {&spectra, &anisotropic_spectra, &gradient_statistics,
                                              &structure_functions};

/* The velocity's budget gives the energy and each of its sinks. Here no scalar's name is in the way
 * of theirs. */
static bool find_term(const NamedMeans *means, int i, char name[MEAN_NAME_SIZE])
{
    const size_t length = strlen(means->names[i]);
    snprintf(name, MEAN_NAME_SIZE, "%.*s", (int)length - (means->names[i][length - 1] == '_'),
             means->names[i]);
    return means->fields[i] == VELOCITY_FIELD &&
           (means->roles[i] == AMOUNT || means->roles[i] == SINK);
}

void statistics_list(const FlowSettings *settings, Sample *sample)
{
    const Modes modes = modes_of(&settings->grid, settings->precision, 1, 0);
    *sample = (Sample){0};
    sample_add(sample, "time", "", (Shape){0});
    sample_add_axis(sample, "k", shell_count(&modes));
    if (settings->physics.lacks_velocity)
        return;
    NamedMeans means;
    char name[MEAN_NAME_SIZE];
    flow_list_means(settings, &means);
    for (int i = 0; i < means.count; i++)
        if (find_term(&means, i, name))
            sample_add(sample, name, "", (Shape){0});
    sample_add_axis(sample, "order", ORDERS);
    for (int i = 0; i < COUNT_OF(STATISTICS); i++)
        STATISTICS[i]->list(&modes, &settings->physics, sample);
}

Status statistics_measure(Flow *flow, const Sample *sample)
{
    TRY(flow_measure(flow));
    *sample_values(sample, "time", "") = flow->now.time;
    sample_space_evenly(sample, "k", 0, shell_width(&flow->modes));
    if (flow->settings.physics.lacks_velocity)
        return OK;
    const NamedMeans *means = &flow->diagnostics.means;
    char name[MEAN_NAME_SIZE];
    for (int i = 0; i < means->count; i++)
        if (find_term(means, i, name))
            *sample_values(sample, name, "") = means->values[i];
    sample_space_evenly(sample, "order", LOWEST_ORDER, 1);
    for (int i = 0; i < COUNT_OF(STATISTICS); i++) {
        Pool scratch = {.device = flow->device};
        const Status status = STATISTICS[i]->measure(flow, sample, &scratch);
        pool_release(&scratch);
        TRY(status);
    }
    return OK;
}

Bytes statistics_bytes(const FlowSettings *settings, int ranks)
{
    const Modes modes = modes_of(&settings->grid, settings->precision, ranks, 0);
    Bytes most = {0};
    for (int i = 0; i < COUNT_OF(STATISTICS) && !settings->physics.lacks_velocity; i++) {
        const Bytes bytes = STATISTICS[i]->bytes(&modes, &settings->physics);
        most = (Bytes){MAX(most.device, bytes.device), MAX(most.host, bytes.host)};
    }
    return most;
}
