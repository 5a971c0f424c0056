#include "statistics/statistics.h"

#include "statistics/moments_kernels.h"

static const Statistic *const STATISTICS[] = {&spectra, &anisotropic_spectra, &gradient_statistics,
                                              &structure_functions};

void statistics_list(const FlowSettings *settings, Sample *sample)
{
    const Modes modes = modes_of(&settings->grid, settings->precision, 1, 0);
    *sample = (Sample){0};
    sample_add(sample, "time", "", (Shape){0});
    sample_add(sample, "energy", "", (Shape){0});
    sample_add(sample, "dissipation", "", (Shape){0});
    if (settings->physics.hyperviscosity.coefficient > 0)
        sample_add(sample, "hyperviscous_", "dissipation", (Shape){0});
    sample_add_axis(sample, "order", ORDERS);
    for (int i = 0; i < COUNT_OF(STATISTICS); i++)
        STATISTICS[i]->list(&modes, &settings->physics, sample);
}

Status statistics_measure(Flow *flow, const Means *means, const Sample *sample)
{
    *sample_values(sample, "time", "") = flow->now.time;
    *sample_values(sample, "energy", "") = means->energy;
    *sample_values(sample, "dissipation", "") = means->dissipation;
    if (flow->settings.physics.hyperviscosity.coefficient > 0)
        *sample_values(sample, "hyperviscous_", "dissipation") = means->hyperviscous_dissipation;
    sample_space_evenly(sample, "order", LOWEST_ORDER, 1);
    for (int i = 0; i < COUNT_OF(STATISTICS); i++)
        TRY(STATISTICS[i]->measure(flow, sample));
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
