#include "solver/flow/diagnostics.h"

#include "platform/base/files.h"
#include "solver/flow/control.h"
#include "solver/flow/forces.h"
#include "solver/flow/growth.h"

#include <float.h>

enum { CHECK_EVERY = 10 };

/* A step that is shorter than this share of the one before it. */
static const double SLIVER = 0.1;

/* A stage that damps a field by fewer roundings than this may not change its stored value. */
static const double FEWEST_ROUNDINGS = 4;

void means_add_clock(NamedMeans *means, const Flow *flow)
{
    means_add(means, "step", (double)flow->now.steps);
    means_add(means, "time", flow->now.time);
}

void means_add_steps(NamedMeans *means, const Flow *flow)
{
    means_add(means, "time_step", flow->diagnostics.row.time_step);
    means_add(means, "cfl", flow->diagnostics.row.cfl);
}

static void fill_residuals(const Flow *flow, NamedMeans *means)
{
    for (int i = 0; i < means->count; i++)
        if (means->roles[i] == RESIDUAL)
            means->values[i] = flow->diagnostics.residuals[means->fields[i]];
}

static void complete(const Flow *flow, NamedMeans *means)
{
    means_add(means, "step_error", flow->diagnostics.row.step_error);
    for (int i = 0; i < flow->settings.lyapunov; i++)
        means_add(means, file_path("lyapunov_%d", i + 1).text,
                  flow->diagnostics.row.growth_rates[i]);
    fill_residuals(flow, means);
}

void flow_list_means(const FlowSettings *settings, NamedMeans *means)
{
    Flow blank = {.settings = *settings, .fields = field_table(&settings->physics)};
    flow_works(settings, &blank.works);
    means_clear(means, false);
    settings->basis->list_means(&blank, means);
    complete(&blank, means);
}

/* Other terms that change a field faster carry its decay along. Double precision loses only a decay
 * that no run is long enough to show, and so do chosen steps that are still growing. */
static void warn_of_lost_decay(Flow *flow, const Field *field)
{
    ResolutionWatch *watch = &flow->diagnostics.resolution;
    const Budgets *budgets = &flow->diagnostics.means.totals;
    const double amount = budgets->amounts[field->first];
    const int stages = flow->scheme.stage_count;
    const double loss = budgets->sinks[field->first] / (2 * amount) * watch->longest_step / stages;
    const double change = fabs(watch->amounts[field->first] / amount - 1) /
                          (2 * stages * (double)MAX(flow->now.steps - watch->steps, 1));
    watch->amounts[field->first] = amount;
    const bool is_early = flow->settings.step == 0 && watch->span < 16 * watch->longest_step;
    if (watch->decay_is_lost || is_early || flow->settings.precision != SINGLE || amount == 0 ||
        loss < precision_epsilon(DOUBLE) ||
        fmax(loss, change) >= FEWEST_ROUNDINGS * precision_epsilon(SINGLE))
        return;
    watch->decay_is_lost = true;
    log_line(flow->log,
             "warning: single precision may round away the decay of %s: at t = %g a stage damps it "
             "by %.2g of its value, and numbers lie up to %.2g apart. Use precision: double, or "
             "a longer step",
             field->phrase, flow->now.time, loss, precision_epsilon(SINGLE));
}

Status flow_measure(Flow *flow)
{
    Diagnostics *diagnostics = &flow->diagnostics;
    if (*diagnostics->fault)
        return FAIL(FAILED, "%s", diagnostics->fault);
    if (diagnostics->means_step == flow->now.steps)
        return OK;
    NamedMeans *means = &diagnostics->means;
    means_clear(means, false);
    TRY(flow->basis->measure_means(flow, false, means));
    complete(flow, means);
    FOR_EACH_FIELD(field, &flow->fields) {
        if (!isfinite(means->totals.amounts[field->first] + means->totals.sinks[field->first]))
            return fail_as_not_finite(flow, field->phrase);
        warn_of_lost_decay(flow, field);
    }
    if (has_ceilings(&flow->settings))
        TRY(ceilings_check(flow));
    diagnostics->resolution.steps = diagnostics->means_step = flow->now.steps;
    return OK;
}

void flow_end_row(Flow *flow)
{
    flow->diagnostics.row.steps = 0;
    flow->diagnostics.row.span = 0;
}

static void add_share(double *mean, double share, double value)
{
    *mean = share == 1 ? value : *mean + share * (value - *mean);
}

static void add_step_to_row(const Flow *flow, double error, RowMeans *row)
{
    const FlowTime *now = &flow->now;
    row->steps++;
    row->span += now->last_step;
    add_share(&row->time_step, 1 / (double)row->steps, now->last_step);
    add_share(&row->cfl, 1 / (double)row->steps, now->last_cfl);
    row->step_error = row->steps == 1 ? error : fmax(row->step_error, error);
    for (int field = 0; field < MAX_FIELDS; field++)
        add_share(&row->injection[field], now->last_step / row->span,
                  flow->force.last.injection[field]);
    for (int i = 0; i < flow->settings.lyapunov; i++)
        add_share(&row->growth_rates[i], now->last_step / row->span, flow->growth_rates[i]);
}

/* The magnetic energy is in the velocity's budget, with which it trades. */
static int budget_of(const Field *field)
{
    return field->is_solenoidal && !field->is_own ? VELOCITY_FIELD : field->first;
}

/* `sign` is that of the amounts in their change over the step. */
static void add_point(const Flow *flow, const Budgets *budgets, int point, double sign,
                      BudgetCheck *check)
{
    FOR_EACH_FIELD(field, &flow->fields) {
        const int first = field->first;
        check->amounts[budget_of(field)] += sign * budgets->amounts[first];
        check->rates[budget_of(field)] +=
            flow->scheme.shares[point] * (budgets->sources[first] - budgets->sinks[first]);
    }
}

Status diagnostics_begin_step(Flow *flow, BudgetCheck *check)
{
    Diagnostics *diagnostics = &flow->diagnostics;
    const bool is_due = flow->now.steps % CHECK_EVERY == 0;
    *check = (BudgetCheck){.was_forced = prescribed_is_on(flow)};
    if (*diagnostics->fault)
        return FAIL(FAILED, "%s", diagnostics->fault);
    if (has_ceilings(&flow->settings) && (is_due || !diagnostics->ceilings.are_known))
        TRY(flow_measure(flow));
    if (!flow->settings.finds_residuals || (!is_due && diagnostics->shortest_check == 0))
        return OK;
    if (is_due)
        diagnostics->shortest_check = fmax(SLIVER * flow->now.last_step, DBL_MIN);
    check->is_wanted = true;
    TRY(flow_measure(flow));
    add_point(flow, &diagnostics->means.totals, 0, -1, check);
    return OK;
}

Status diagnostics_stage(Flow *flow, int stage, BudgetCheck *check)
{
    if (stage == 0)
        check->is_wanted &= flow->now.last_step >= flow->diagnostics.shortest_check &&
                            !(flow->settings.step == 0 && flow->control.is_starting);
    if (stage == 0 || !check->is_wanted || flow->scheme.shares[stage] == 0)
        return OK;
    NamedMeans means;
    means_clear(&means, true);
    TRY(flow->basis->measure_means(flow, true, &means));
    add_point(flow, &means.totals, stage, 0, check);
    return OK;
}

Status diagnostics_end_step(Flow *flow, double error, BudgetCheck *check)
{
    Diagnostics *diagnostics = &flow->diagnostics;
    const double step = flow->now.last_step;
    const int end = flow->scheme.stage_count;
    add_step_to_row(flow, error, &diagnostics->row);
    ceilings_raise(flow);
    diagnostics->resolution.longest_step = fmax(diagnostics->resolution.longest_step, step);
    diagnostics->resolution.span += step;
    /* The means at the step's end lack a force that has ended there. */
    if (!check->is_wanted ||
        (flow->scheme.shares[end] > 0 && check->was_forced != prescribed_is_on(flow)))
        return OK;
    TRY(flow_measure(flow));
    add_point(flow, &diagnostics->means.totals, end, 1, check);
    FOR_EACH_FIELD(field, &flow->fields)
        check->rates[budget_of(field)] += flow->force.last.injection[field->first];
    for (int field = 0; field < MAX_FIELDS; field++)
        diagnostics->residuals[field] = check->amounts[field] / step - check->rates[field];
    diagnostics->shortest_check = 0;
    fill_residuals(flow, &diagnostics->means);
    return OK;
}
