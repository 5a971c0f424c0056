#include "solver/periodic_means.h"

#include "solver/shared.h"

#include <string.h>

Diagnostics diagnostics_new(void)
{
    return (Diagnostics){.means_step = -1, .ceilings = ceilings_unknown()};
}

void diagnostics_start(const Flow *flow, Diagnostics *diagnostics)
{
    memcpy(diagnostics->injection, flow->force.last.injection, sizeof diagnostics->injection);
}

void diagnostics_list_contents(const Flow *flow, Diagnostics *diagnostics,
                               CheckpointContents *contents)
{
    const Forcing *forcing = &flow->settings.forcing;
    const Array by_field = {REAL_VALUES, DOUBLE, 1, {field_count(&flow->settings.physics)}};
    contents_add_array(contents, "residuals", by_field, diagnostics->budget.residuals);
    contents_add_real(contents, "shortest_audit", &diagnostics->budget.shortest_step);
    contents_add_array(contents, "ceilings", by_field, diagnostics->ceilings.sizes);
    if (forcing->kind == UNFORCED)
        return;
    contents_add_real(contents, "force/span", &diagnostics->span);
    contents_add_array(contents, "force/injections", by_field, diagnostics->injection);
}

Status diagnostics_measure(Flow *flow, Log log, Diagnostics *diagnostics)
{
    if (diagnostics->means_step == flow->now.steps)
        return OK;
    TRY(flow_means(flow, &diagnostics->means));
    if (!means_are_finite(&diagnostics->means))
        return fail_as_not_finite(flow);
    TRY(ceilings_check(&diagnostics->ceilings, flow, &diagnostics->means));
    warn_of_resolution(flow, &diagnostics->means, log, &diagnostics->resolution);
    diagnostics->means_step = flow->now.steps;
    return OK;
}

static void average_injection(const Flow *flow, Diagnostics *diagnostics)
{
    diagnostics->span += flow->now.last_step;
    const double share = flow->now.last_step / diagnostics->span;
    for (int field = 0; field < MAX_FIELDS; field++) {
        const double last = flow->force.last.injection[field];
        double *mean = &diagnostics->injection[field];
        *mean = share == 1 ? last : *mean + share * (last - *mean);
    }
}

static Status renew_ceilings(Flow *flow, Log log, Diagnostics *diagnostics)
{
    TRY(diagnostics_measure(flow, log, diagnostics));
    return ceilings_renew(&diagnostics->ceilings, flow, &diagnostics->means);
}

Status diagnostics_step(const Case *settings, Flow *flow, Log log, double until,
                        Diagnostics *diagnostics)
{
    if (!ceilings_are_known(&diagnostics->ceilings))
        TRY(renew_ceilings(flow, log, diagnostics));
    TRY(settings->output.series_every == NEVER
            ? flow_step(flow, until)
            : step_with_budget(flow, until, &diagnostics->budget));
    average_injection(flow, diagnostics);
    resolution_note_step(flow, &diagnostics->resolution);
    ceilings_raise(&diagnostics->ceilings, flow);
    return ceilings_are_due(flow) ? renew_ceilings(flow, log, diagnostics) : OK;
}
