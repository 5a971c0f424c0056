#include "statistics/statistics.h"

#include "statistics/moments_kernels.h"

static const Statistic *const STATISTICS[] = {&spectra, &anisotropic_spectra, &gradient_statistics,
                                              &structure_functions};

typedef struct {
    const char *prefix;
    double dissipation;
} Sink;

/* The terms that take kinetic energy from this flow. */
typedef struct {
    int count;
    Sink at[5];
} Sinks;

static Sinks sinks_of(const Physics *physics, const Means *means)
{
    Sinks sinks = {1, {{"", means->dissipation}}};
    if (physics->hyperviscosity.coefficient > 0)
        sinks.at[sinks.count++] = (Sink){"hyperviscous_", means->hyperviscous_dissipation};
    if (physics->hypoviscosity.coefficient > 0)
        sinks.at[sinks.count++] = (Sink){"hypoviscous_", means->hypoviscous_dissipation};
    if (physics->drag > 0)
        sinks.at[sinks.count++] = (Sink){"drag_", means->drag_dissipation};
    if (physics->les.model != NO_SUBGRID_MODEL)
        sinks.at[sinks.count++] = (Sink){"les_", means->les_dissipation};
    return sinks;
}

void statistics_list(const FlowSettings *settings, Sample *sample)
{
    const Modes modes = modes_of(&settings->grid, settings->precision, 1, 0);
    *sample = (Sample){0};
    sample_add(sample, "time", "", (Shape){0});
    sample_add(sample, "energy", "", (Shape){0});
    const Sinks sinks = sinks_of(&settings->physics, &(Means){0});
    for (int i = 0; i < sinks.count; i++)
        sample_add(sample, sinks.at[i].prefix, "dissipation", (Shape){0});
    sample_add_axis(sample, "order", ORDERS);
    for (int i = 0; i < COUNT_OF(STATISTICS); i++)
        STATISTICS[i]->list(&modes, &settings->physics, sample);
}

Status statistics_measure(Flow *flow, const Means *means, const Sample *sample)
{
    *sample_values(sample, "time", "") = flow->now.time;
    *sample_values(sample, "energy", "") = means->energy;
    const Sinks sinks = sinks_of(&flow->settings.physics, means);
    for (int i = 0; i < sinks.count; i++)
        *sample_values(sample, sinks.at[i].prefix, "dissipation") = sinks.at[i].dissipation;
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
    for (int i = 0; i < COUNT_OF(STATISTICS); i++) {
        const Bytes bytes = STATISTICS[i]->bytes(&modes, &settings->physics);
        most = (Bytes){MAX(most.device, bytes.device), MAX(most.host, bytes.host)};
    }
    return most;
}
