#include "statistics/budget.h"

typedef struct {
    double amounts[MAX_FIELDS];
    double rates[MAX_FIELDS]; /* without the force's */
} Accounts;

static Status take_accounts(Flow *flow, Status (*measure)(Flow *, Means *), Accounts *accounts)
{
    Means means;
    TRY(measure(flow, &means));
    for (int field = 0; field < MAX_FIELDS; field++) {
        accounts->amounts[field] = means.fields[field].variance;
        accounts->rates[field] = means.fields[field].production - means.fields[field].dissipation;
    }
    accounts->amounts[VELOCITY_FIELD] = means.energy + means.magnetic.energy;
    accounts->rates[VELOCITY_FIELD] = means.buoyancy_flux - means.dissipation -
                                      means.hyperviscous_dissipation - means.magnetic.dissipation -
                                      means.hypoviscous_dissipation - means.drag_dissipation -
                                      means.les_dissipation;
    return OK;
}

/* Gathers the amounts at the step's start, and the mean rates. */
static Status watch_stage(void *context, Flow *flow, int stage)
{
    Accounts *step = context;
    Accounts now;
    TRY(take_accounts(flow, stage_means, &now));
    for (int field = 0; field < MAX_FIELDS; field++) {
        if (stage == 0)
            step->amounts[field] = now.amounts[field];
        step->rates[field] += scheme_stage_share(flow->settings.scheme, stage) * now.rates[field];
    }
    return OK;
}

Status audited_step(Flow *flow, double until, Budget *budget)
{
    Accounts step = {0};
    Accounts end;
    TRY(flow_step_watched(flow, until, watch_stage, &step));
    TRY(take_accounts(flow, flow_means, &end));
    const double *injection = flow->force.last.injection;
    const Physics *physics = &flow->settings.physics;
    for (int field = 0; field < field_count(physics); field++)
        step.rates[field < buoyancy_field(physics) ? VELOCITY_FIELD : field] += injection[field];
    for (int field = 0; field < MAX_FIELDS; field++)
        budget->residuals[field] =
            (end.amounts[field] - step.amounts[field]) / flow->now.last_step - step.rates[field];
    return OK;
}

Status step_with_budget(Flow *flow, double until, Budget *budget)
{
    if (flow->now.steps % AUDIT_EVERY == 0)
        budget->shortest_step = SLIVER * flow->now.last_step;
    else if (budget->shortest_step == 0)
        return flow_step(flow, until);
    Budget found = {0};
    TRY(audited_step(flow, until, &found));
    if (flow->now.last_step >= budget->shortest_step)
        *budget = found;
    return OK;
}
