#include "api/c/steering.h"

#include "platform/base/ranks.h"
#include "run/case/keys.h"
#include "run/output/outputs.h"
#include "run/output/records.h"
#include "run/output/selection.h"
#include "run/output/series.h"
#include "run/start/force.h"
#include "run/start/formula_fit.h"
#include "solver/flow/control.h"

#include <string.h>

/* ---- What may change ---- */

/* Any other key sizes the flow's memory or the datasets of its files. */
static bool is_free(const Key *key)
{
    static const char *const FREE[] = {"parameters", "initial.", "physics.",        "walls.",
                                       "forcing.",   "time.",    "output.slices_at"};
    for (int i = 0; i < COUNT_OF(FREE); i++)
        if (after_word(key->name, FREE[i]))
            return strcmp(key->name, "forcing.band") != 0;
    return key->flags & STEERS || key->type == &duration_type || key->type == &families_type;
}

static bool key_differs(const Key *key, const Case *settings, const Case *next, char *was, char *is)
{
    if (!memcmp((const char *)settings + key->offset, (const char *)next + key->offset, key->size))
        return false;
    key_format(key, settings, was);
    key_format(key, next, is);
    return strcmp(was, is) != 0;
}

static Status check_key(const Key *key, const Case *settings, const Case *next)
{
    char was[VALUE_SIZE];
    char is[VALUE_SIZE];
    if (is_free(key) || !key_differs(key, settings, next, was, is))
        return OK;
    return FAIL(BAD_INPUT, "%s would change from %.200s to %.200s, which needs a new flow",
                key->name, was, is);
}

static const char *family_fault(const ParticleFamily *was, const ParticleFamily *is)
{
    if (is->count != was->count)
        return "count would change";
    if (is->interpolation != was->interpolation)
        return "interpolation would change";
    if (is_heavy(is) != is_heavy(was))
        return "response_time would change to or from 0";
    for (int i = 0; i < was->positions.count; i++)
        for (int axis = X; axis <= Z; axis++)
            if (was->fixed && is->positions.at[i][axis] != was->positions.at[i][axis])
                return "positions would change";
    return NULL;
}

static void statistics_datasets(const Case *settings, Sample *datasets)
{
    *datasets = (Sample){0};
    if (settings->output.statistics_every != NEVER)
        list_statistics(settings, datasets);
}

static Status check_records(const Case *settings, const Case *next,
                            void (*list)(const Case *settings, Sample *records))
{
    Sample both[2];
    list(settings, &both[0]);
    list(next, &both[1]);
    for (int side = 0; side < 2; side++)
        for (int i = 0; i < both[side].count; i++)
            if (!sample_has(&both[!side], both[side].quantities[i].name, ""))
                return FAIL(
                    BAD_INPUT,
                    "the files that this flow writes would %s %s, as a number changes to or "
                    "from 0. Give that number a tiny value in place of 0",
                    side ? "gain" : "lose", both[side].quantities[i].name);
    return OK;
}

static Status check_change(const Case *settings, const Case *next, bool writes)
{
    for (const Key *key = keys; key < keys + key_count; key++)
        TRY(check_key(key, settings, next));
    for (int i = 0; i < particle_family_count(settings->particles); i++) {
        const char *fault = family_fault(&settings->particles[i], &next->particles[i]);
        if (fault)
            return FAIL(BAD_INPUT, "particles.%s.%s, which needs a new flow",
                        settings->particles[i].name, fault);
    }
    TRY(writes ? check_records(settings, next, series_columns) : OK);
    return writes ? check_records(settings, next, statistics_datasets) : OK;
}

/* ---- What a change touches ---- */

typedef struct {
    const Physics *physics;
    bool parameters[MAX_PARAMETERS], definitions[MAX_DEFINITIONS];
    double share; /* the largest change of a parameter, as a share of its size */
} Changed;

static bool is_touched(const Changed *changed, const char *formula)
{
    const Physics *physics = changed->physics;
    bool touched = false;
    for (int i = 0; i < MAX_PARAMETERS; i++)
        touched |=
            changed->parameters[i] && expression_mentions(formula, physics->parameters[i].name);
    for (int i = 0; i < MAX_DEFINITIONS; i++)
        touched |=
            changed->definitions[i] && expression_mentions(formula, physics->definitions[i].name);
    return touched;
}

static Changed changes_between(const Physics *was, const Physics *is)
{
    Changed changed = {.physics = is};
    for (int i = 0; i < MAX_PARAMETERS; i++) {
        const double a = was->parameters[i].value;
        const double b = is->parameters[i].value;
        changed.parameters[i] = a != b;
        if (a != b)
            changed.share = fmax(changed.share, fabs(a - b) / fmax(fabs(a), fabs(b)));
    }
    for (int i = 0; i < MAX_DEFINITIONS && *is->definitions[i].name; i++)
        if (!changed.definitions[i] && is_touched(&changed, is->definitions[i].text)) {
            changed.definitions[i] = true;
            i = -1;
        }
    return changed;
}

static bool touches_force(const Changed *changed, const Case *settings)
{
    bool touched = false;
    for (int i = 0; i < MAX_FIELDS && *settings->forcing.fields[i].name; i++)
        touched |= is_touched(changed, settings->forcing.fields[i].text);
    return touched;
}

Status check_only_equations_differ(const Case *settings, const Case *next)
{
    const Changed changed = changes_between(&settings->flow.physics, &next->flow.physics);
    if (touches_force(&changed, settings) || is_touched(&changed, settings->forcing.modulation))
        return FAIL(BAD_INPUT,
                    "it is in a formula of `forcing`; write that term under `equations`");
    for (int i = 0; i < MAX_FIELDS * WALL_COUNT; i++)
        if (is_touched(&changed, changed.physics->on_walls[i / WALL_COUNT][i % WALL_COUNT].formula))
            return FAIL(BAD_INPUT, "it is in a formula of `walls`");
    const char *drive =
        settings->flow.forcing.kind == CONSTANT_POWER ? "forcing.power" : "walls.pressure_gradient";
    for (const Key *key = keys; key < keys + key_count; key++) {
        const bool matters = strcmp(key->name, drive) != 0 &&
                             (after_word(key->name, "box") || after_word(key->name, "walls.") ||
                              after_word(key->name, "forcing."));
        if (matters &&
            key_differs(key, settings, next, (char[VALUE_SIZE]){0}, (char[VALUE_SIZE]){0}))
            return FAIL(BAD_INPUT, "it changes %s", key->name);
    }
    return OK;
}

/* ---- Making it ---- */

static Status adopt(Simulation *simulation, bool renews_force)
{
    Flow *flow = simulation->flow;
    const bool are_blown = flow->settings.physics.walls.are_blown_by_caller;
    flow->settings = simulation->settings->flow;
    flow->settings.physics.walls.are_blown_by_caller = are_blown;
    TRY(flow_recompile(flow));
    const Start start = {simulation->settings, flow, (Log){0}, simulation->report};
    return renews_force ? start_force(&start) : force_renew_modulation(&start);
}

static void swap(Case *a, Case *b)
{
    const Case first = *a;
    *a = *b;
    *b = first;
}

/* Before the first step, as a case with these numbers would have. A caller may have emptied a band.
 */
static Status restart_forces(Flow *flow)
{
    const Status status =
        flow->now.steps == 0 && flow->basis->start_forces ? flow->basis->start_forces(flow) : OK;
    return status == BAD_INPUT ? OK : status;
}

/* What was measured is out of date, as is the checkpoint, and a family's time may have come. */
static Status go_on(Simulation *simulation)
{
    Diagnostics *diagnostics = &simulation->flow->diagnostics;
    TRY(restart_forces(simulation->flow));
    diagnostics->means_step = -1;
    diagnostics->ceilings.are_known = false;
    outputs_forget_state(&simulation->outputs);
    outputs_plan(&simulation->outputs);
    return simulation->particles ? particles_release(simulation->particles) : OK;
}

Status steer_numbers(Simulation *simulation, Case *settings, Case *next)
{
    Flow *flow = simulation->flow;
    const Changed changed = changes_between(&settings->flow.physics, &next->flow.physics);
    const bool renews_force = touches_force(&changed, settings);
    if (changed.share == 0)
        return OK;
    TRY(agree(flow->comm, check_change(settings, next, !simulation->run->writes_nothing)));
    const FieldFormulas force = force_formulas(next);
    TRY(agree(flow->comm, formulas_check_fit(&force, renews_force ? force.components : 0)));
    swap(settings, next);
    const Status status = adopt(simulation, renews_force);
    if (status == BAD_INPUT) {
        char cause[MESSAGE_SIZE];
        snprintf(cause, sizeof cause, "%s", failure_message());
        swap(settings, next);
        TRY(adopt(simulation, renews_force));
        return FAIL(BAD_INPUT, "%s", cause);
    }
    TRY(status);
    for (int i = 0; simulation->particles && i < simulation->particles->count; i++)
        TRY(agree(flow->comm,
                  family_keep_stuck(&simulation->particles->families[i], &next->particles[i])));
    if (settings->flow.forcing.energy > 0)
        flow->force.energy = settings->flow.forcing.energy;
    if (flow->now.steps > 0)
        control_note_shock(flow, changed.share);
    return go_on(simulation);
}

static Status check_time(const Simulation *simulation, double time)
{
    const Flow *flow = simulation->flow;
    if (!(time >= 0 && isfinite(time)))
        return FAIL(BAD_INPUT, "the time must be finite and not negative, but is %g", time);
    if (flow->settings.step > 0 && flow->settings.step < TIME_ROUNDING * time)
        return FAIL(BAD_INPUT, "time.step, %g, would be lost in the rounding of t = %g",
                    flow->settings.step, time);
    bool has_records = false;
    for (int i = 0; i < writer_count; i++)
        has_records |= simulation->outputs.written[i].records > 0;
    if (time < flow->now.time && has_records && !simulation->run->writes_nothing)
        return FAIL(BAD_INPUT,
                    "the time cannot go back from %g to %g, since this flow has written its "
                    "outputs up to there. Open one that does not write, or that writes elsewhere",
                    flow->now.time, time);
    return OK;
}

Status steer_time(Simulation *simulation, double time)
{
    Flow *flow = simulation->flow;
    const double was = flow->now.time;
    TRY(check_time(simulation, time));
    if (time == was)
        return OK;
    flow->diagnostics.resolution.time = flow->now.time = time + 0.0; /* never -0 */
    control_restart(flow);
    TRY(simulation_note_number(simulation, "time", was, time));
    return go_on(simulation);
}
