/* The rules that tie formulas to the fields and the parameters. */
#include "run/case/rule_sets.h"

#include "language/expression/sampler.h"

#include <string.h>

static Status check_formula(const Entry *entry, const char *text, Scope scope)
{
    Expression *formula = NULL;
    if (expression_create(text, scope, &formula) != OK)
        return REFUSE(entry->value, "%s, %s", full_name(entry->key, entry->item).text,
                      failure_message());
    expression_destroy(formula);
    return OK;
}

/* A run would meet a time at which it is not finite only after all the work up to there. */
static Status check_modulation(const Entry *entry, const Case *settings)
{
    enum { INTERVALS = 256 };
    const Scope scope = {"t", .parameters = settings->flow.physics.parameters};
    const double until = settings->flow.forcing.until;
    const double end = until > 0 ? fmin(until, settings->time.end) : settings->time.end;
    Expression *formula = NULL;
    TRY(check_formula(entry, settings->forcing.modulation, scope));
    TRY(expression_create(settings->forcing.modulation, scope, &formula));
    Status status = OK;
    for (int i = settings->initial.time == TIME_KEEP ? INTERVALS : 0; i <= INTERVALS; i++) {
        const double time = end * i / INTERVALS;
        if (status == OK && !isfinite(expression_at(formula, &time)))
            status = REFUSE(entry->value, "forcing.modulation, \"%.200s\", is not finite at t = %g",
                            settings->forcing.modulation, time);
    }
    expression_destroy(formula);
    return status;
}

static Status check_fields(const Given *given, const char *name, const NamedFormula *formulas,
                           const Case *settings)
{
    const Scope scope = scope_on_grid(&settings->flow.grid, settings->flow.physics.parameters);
    for (int i = 0; i < MAX_FIELDS && *formulas[i].name; i++) {
        const Entry *entry = given_rival(given, key_named(name), formulas[i].name);
        if (field_named(&settings->flow.physics, entry->item) < 0) {
            describe_fields(&settings->flow.physics, entry->item);
            return REFUSE(entry->value, "%s.%s: %s", name, entry->item, failure_message());
        }
        TRY(check_formula(entry, formulas[i].text, scope));
    }
    return OK;
}

/* Its type has read the value, so it is only a few levels deep. */
static bool value_mentions(Node value, const char *name) // NOLINT(misc-no-recursion)
{
    bool mentioned = expression_mentions(node_text(value), name);
    for (int i = 0; i < node_count(value); i++)
        mentioned |=
            value_mentions(node_is_map(value) ? node_value(value, i) : node_item(value, i), name);
    return mentioned;
}

static bool is_mentioned(const Given *given, const Case *settings, const char *name)
{
    bool mentioned = expression_mentions(settings->forcing.modulation, name);
    for (int i = 0; i < MAX_FIELDS; i++)
        mentioned |= expression_mentions(settings->initial.fields[i].text, name) ||
                     expression_mentions(settings->forcing.fields[i].text, name) ||
                     expression_mentions(settings->flow.physics.equations[i].text, name);
    for (int i = 0; i < MAX_DEFINITIONS; i++)
        mentioned |= expression_mentions(settings->flow.physics.definitions[i].text, name);
    for (const Entry *entry = given->entries; entry < given->entries + given->count; entry++) {
        const Key *key = entry->key;
        if (!key->type->is_text &&
            (key_in_use(settings, key->name) || key == key_named("parameters")))
            mentioned = mentioned || value_mentions(entry->value, name);
    }
    return mentioned;
}

void note_unused_parameters(const Given *given, Case *settings)
{
    for (int i = 0; i < MAX_PARAMETERS && *settings->flow.physics.parameters[i].name; i++) {
        const char *name = settings->flow.physics.parameters[i].name;
        if (!is_mentioned(given, settings, name))
            note_unused(given_rival(given, key_named("parameters"), name), settings);
    }
}

/* A force on a band takes the place of the velocity's formulas, and leaves the other fields'. */
static void keep_sources(const Given *given, Case *settings)
{
    NamedFormula *formulas = settings->forcing.fields;
    int kept = 0;
    for (int i = 0; i < MAX_FIELDS && *formulas[i].name; i++) {
        const NamedFormula formula = formulas[i];
        formulas[i] = (NamedFormula){0};
        if (formula.name[1] || !strchr("uvw", *formula.name))
            formulas[kept++] = formula;
        else
            note_unused(given_rival(given, key_named("forcing.fields"), formula.name), settings);
    }
    char *modulation = settings->forcing.modulation;
    if (kept > 0 && !*modulation)
        *modulation = '1';
    if (kept == 0 && *modulation) {
        note_unused(given_entry(given, "forcing.modulation"), settings);
        memset(modulation, 0, sizeof settings->forcing.modulation);
    }
}

Status apply_formula_rules(const Given *given, Case *settings)
{
    Forcing *forcing = &settings->flow.forcing;
    const Physics *physics = &settings->flow.physics;
    if (has_band(forcing))
        keep_sources(given, settings);
    note_unused_parameters(given, settings);
    TRY(check_fields(given, "initial.fields", settings->initial.fields, settings));
    TRY(check_fields(given, "forcing.fields", settings->forcing.fields, settings));
    for (int field = 0; field < field_count(physics); field++)
        if (forcing->kind == FILE_FORCE || formula_of(settings->forcing.fields, physics, field))
            forcing->fields |= BIT(field);
    const Entry *modulation = given_entry(given, "forcing.modulation");
    return modulation && *settings->forcing.modulation ? check_modulation(modulation, settings)
                                                       : OK;
}
