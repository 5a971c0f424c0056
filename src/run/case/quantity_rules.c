/* The rules of a case's own quantities: each is a number, and the flow has room to compute it. */
#include "platform/base/files.h"
#include "run/case/rule_sets.h"
#include "solver/flow/tangents.h"
#include "solver/particles/quantities.h"
#include "solver/quantities/binning.h"
#include "solver/quantities/columns.h"
#include "spectral/equations/linearisation.h"

#include <strings.h>

static Status check_formula(const FlowSettings *flow, const char *text)
{
    const Formula formula = {.use = IN_QUANTITY, .text = text};
    return formula_check(&flow->physics, &flow->grid, formula, NULL);
}

/* Those of a field, or else all that a formula can spell. None for a number. */
static Names components_in(const FlowSettings *flow, const char *name)
{
    const Physics *physics = &flow->physics;
    Names components = {0};
    const unsigned fields = components_named(physics, name);
    for (int field = 0; field < field_count(physics); field++)
        if (fields & BIT(field))
            names_add(&components, field_name(physics, field));
    for (int i = 0; i < 3 * 4 && !fields; i++) {
        const FilePath part = file_path("%s_%c%.1s", name, 'x' + i / 4, &"xyz"[i % 4]);
        if (check_formula(flow, part.text) == OK)
            names_add(&components, part.text);
    }
    return components;
}

static Status check_quantity(const FlowSettings *flow, const char *name)
{
    const Physics *physics = &flow->physics;
    if (!needs_formula(physics, name))
        return OK;
    const bool is_vorticity = !physics->lacks_velocity && strcmp(name, "vorticity") == 0;
    if (!is_vorticity && !is_defined(physics, name) && !components_named(physics, name)) {
        describe_fields(physics, name);
        return FAIL(BAD_INPUT, "%s. It also takes %sthe names of `definitions`", failure_message(),
                    physics->lacks_velocity ? "" : "pressure, the vorticity's components, and ");
    }
    if (check_formula(flow, name) == OK)
        return OK;
    const Names components = components_in(flow, name);
    if (components.count == 0)
        return check_formula(flow, name);
    set_failure_message("%s is not a number; name its components:", name);
    for (int i = 0; i < components.count; i++)
        set_failure_message("%s%s %s", failure_message(), i > 0 ? "," : "", components.at[i]);
    return BAD_INPUT;
}

static void make_room(FlowSettings *flow, const System *system)
{
    flow->room = larger_room(flow->room, system->room);
    flow->finds_pressure |= system->reads_pressure;
}

static Status fit_together(FlowSettings *flow, const Names *names)
{
    if (names->count == 0)
        return OK;
    System system;
    TRY(compile_at_points(flow, names, &system));
    make_room(flow, &system);
    return OK;
}

static Status fit_as_modes(FlowSettings *flow, const char *name)
{
    System system;
    TRY(compile_as_modes(flow, name, &system));
    make_room(flow, &system);
    return OK;
}

/* One that goes into a file as a field does. */
static Status fit_dataset(FlowSettings *flow, const char *name)
{
    if (!flow->physics.lacks_velocity && strcmp(name, "vorticity") == 0)
        return OK;
    TRY(check_quantity(flow, name));
    flow->finds_pressure |= strcmp(name, "pressure") == 0;
    Names one = {0};
    if (needs_formula(&flow->physics, name))
        names_add(&one, name);
    return fit_together(flow, &one);
}

/* A word of Whorl's may have any letter case, unless the case has such a name. */
static void take_word(const Physics *physics, char *name, const char *word)
{
    if (strcasecmp(name, word) == 0 && !components_named(physics, name) &&
        !is_defined(physics, name))
        memcpy(name, word, strlen(word) + 1);
}

static Status fit_extra(Case *settings, char *name)
{
    FlowSettings *flow = &settings->flow;
    const Physics *physics = &flow->physics;
    take_word(physics, name, "vorticity");
    take_word(physics, name, "pressure");
    TRY(fit_dataset(flow, name));
    const bool is_cut = settings->output.fields_grid[X] != 0 && is_defined(physics, name);
    return is_cut ? fit_as_modes(flow, name) : OK;
}

static Status fit_record(FlowSettings *flow, Names *record, Names *of_all)
{
    static const char *const WORDS[] = {"acceleration", "gradient", "vorticity", "pressure"};
    for (int i = 0; i < record->count; i++) {
        char *name = record->at[i];
        for (int word = 0; word < COUNT_OF(WORDS); word++)
            take_word(&flow->physics, name, WORDS[word]);
        if (!is_motion(name))
            TRY(fit_dataset(flow, name));
        if (strcmp(name, "position") == 0 || strcmp(name, "fluid_velocity") == 0)
            return FAIL(BAD_INPUT, "%s has the name of a family's dataset", name);
        if (names_add(of_all, name) == 2 * MAX_LISTED)
            return FAIL(BAD_INPUT, "all families together may have up to %d names", 2 * MAX_LISTED);
    }
    return OK;
}

static Status check_list(const Given *given, Case *settings, const char *key, const Names *names,
                         double interval)
{
    const Entry *entry = given_entry(given, key);
    for (int i = 0; i < names->count; i++)
        if (check_quantity(&settings->flow, names->at[i]) != OK)
            return REFUSE(entry->value, "%s: %s", key, failure_message());
    if (names->count > 0 && interval == NEVER)
        note_unused(entry, settings);
    return OK;
}

static Status check_histogram(const Given *given, Case *settings, const Histogram *histogram)
{
    const Entry *entry = given_rival(given, key_named("output.histograms"), histogram->name);
    const char *const names[] = {histogram->of[0], histogram->of[1], histogram->average};
    for (int i = 0; i < COUNT_OF(names); i++)
        if (*names[i] && check_quantity(&settings->flow, names[i]) != OK)
            return REFUSE(entry->value, "output.histograms.%s: %s", histogram->name,
                          failure_message());
    if (settings->output.statistics_every == NEVER)
        note_unused(entry, settings);
    return OK;
}

static Status settle_profile_axis(const Given *given, Case *settings)
{
    Quantities *quantities = &settings->output.quantities;
    const Entry *entry = given_entry(given, "output.profiles_along");
    const ProfileAxis last = settings->flow.grid.is_2d ? ALONG_Y : ALONG_Z;
    const ProfileAxis usual = settings->flow.grid.has_walls ? ALONG_X : last;
    if (quantities->profiles_along > last)
        return REFUSE(entry->value, "output.profiles_along: a two-dimensional flow has no z");
    if (entry && quantities->profiles.count == 0)
        note_unused(entry, settings);
    if (!entry || quantities->profiles.count == 0)
        quantities->profiles_along = quantities->profiles.count > 0 ? usual : 0;
    return OK;
}

/* Walls have profiles of their own, and those of the components are the same. */
static Status check_profile_names(const Given *given, const Case *settings)
{
    const FlowSettings *flow = &settings->flow;
    const Quantities *all = &settings->output.quantities;
    if (all->profiles.count == 0)
        return OK;
    Sample built_in;
    flow->basis->list_statistics(flow, &built_in);
    for (int i = 0; i < all->profiles.count; i++) {
        const char *name = all->profiles.at[i];
        const bool is_same = all->profiles_along == ALONG_X && !is_defined(&flow->physics, name);
        if (sample_has(&built_in, "profiles/", name) && !is_same)
            return REFUSE(where_given(given, "output.profiles"),
                          "output.profiles: between walls statistics.h5 has a profiles/%s of its "
                          "own; give yours another name, under `definitions`",
                          name);
    }
    return OK;
}

static Status check_lists(const Given *given, Case *settings)
{
    const Quantities *all = &settings->output.quantities;
    const double series = settings->output.series_every;
    const double statistics = settings->output.statistics_every;
    TRY(check_list(given, settings, "output.means", &all->means, series));
    TRY(check_list(given, settings, "output.extremes", &all->extremes, series));
    TRY(check_list(given, settings, "output.profiles", &all->profiles, statistics));
    TRY(check_list(given, settings, "output.spectra", &all->spectra, statistics));
    TRY(check_list(given, settings, "output.averages", &all->averages, statistics));
    for (int i = 0; i < histogram_count(all); i++)
        TRY(check_histogram(given, settings, &all->histograms[i]));
    TRY(settle_profile_axis(given, settings));
    return check_profile_names(given, settings);
}

/* Each of these is one system, which has limits of its own. */
static Status fit_lists(Case *settings)
{
    FlowSettings *flow = &settings->flow;
    const Quantities *all = &settings->output.quantities;
    const Names columns = columns_quantities(all);
    const Names binned = binning_quantities(all);
    if (fit_together(flow, &columns) != OK)
        return FAIL(BAD_INPUT, "output.means and output.extremes: %s", failure_message());
    if (fit_together(flow, &binned) != OK)
        return FAIL(BAD_INPUT, "output.profiles and output.histograms: %s", failure_message());
    if (fit_together(flow, &all->averages) != OK)
        return FAIL(BAD_INPUT, "output.averages: %s", failure_message());
    for (int i = 0; i < all->spectra.count; i++)
        if (fit_as_modes(flow, all->spectra.at[i]) != OK)
            return FAIL(BAD_INPUT, "output.spectra: %s", failure_message());
    return OK;
}

static Status check_lyapunov(const FlowSettings *flow)
{
    const int most = MAX_FIELDS / field_count(&flow->physics) - 1;
    System system;
    TRY(check_differentiable(flow));
    if (flow->lyapunov > most)
        return FAIL(BAD_INPUT, "this case has room for up to %d", most);
    return flow_stage_system(flow, &system);
}

Status apply_quantity_rules(const Given *given, Case *settings)
{
    Names *extras = &settings->output.fields_extra;
    for (int i = 0; i < extras->count; i++)
        if (fit_extra(settings, extras->at[i]) != OK)
            return REFUSE(where_given(given, "output.fields_extra"), "output.fields_extra: %s",
                          failure_message());
    Names recorded = {0};
    for (int i = 0; i < particle_family_count(settings->particles); i++) {
        ParticleFamily *family = &settings->particles[i];
        if (fit_record(&settings->flow, &family->record, &recorded) != OK)
            return REFUSE(node_item(given_rival(given, key_named("particles"), "")->value, i),
                          "particles.%s.record: %s", family->name, failure_message());
    }
    if (settings->flow.lyapunov > 0 && check_lyapunov(&settings->flow) != OK)
        return REFUSE(where_given(given, "output.lyapunov"), "output.lyapunov: %s",
                      failure_message());
    TRY(check_lists(given, settings));
    return fit_lists(settings);
}
