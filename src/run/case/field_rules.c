/* The rules of the names of a case's own fields and definitions. */
#include "run/case/rule_sets.h"

#include "spectral/equations/fields.h"

#include <string.h>

/* What has the name already, of all but the case's own fields and definitions; or NULL. */
static const char *built_in_owner(const Physics *physics, const char *name)
{
    for (int i = 0; i < MAX_PARAMETERS; i++)
        if (strcmp(physics->parameters[i].name, name) == 0)
            return "that of a parameter";
    for (int i = 0; i < physics->scalar_count; i++)
        if (strcmp(physics->scalars[i].name, name) == 0)
            return "that of one of physics.scalars";
    return is_reserved_name(name, !physics->lacks_velocity, strcmp) ? "reserved" : NULL;
}

/* `name` is the item's own, or that of one of its components. */
static Status check_name(const Entry *entry, const char *name, const char *owner,
                         const Physics *physics)
{
    const FullName key = full_name(entry->key, entry->item);
    if (expression_check_name(name) != OK)
        return REFUSE(entry->value, "%s: %s", key.text, failure_message());
    owner = owner ? owner : built_in_owner(physics, name);
    return owner ? REFUSE(entry->value, "%s: the name %s is %s", key.text, name, owner) : OK;
}

static Status check_field(const Given *given, const Physics *physics, const Field *field)
{
    const Entry *entry = given_rival(given, key_named("fields"), field->phrase);
    TRY(check_name(entry, field->phrase, NULL, physics));
    for (int i = field->first; i < field->first + field->count; i++) {
        const char *name = field_name(physics, i);
        const Entry *namesake = given_rival(given, entry->key, name);
        TRY(check_name(entry, name, namesake && namesake != entry ? "that of another field" : NULL,
                       physics));
    }
    return OK;
}

Status apply_field_rules(const Given *given, Case *settings)
{
    Physics *physics = &settings->flow.physics;
    if (name_own_components(physics) != OK)
        return REFUSE(where_given(given, "fields"), "fields: %s", failure_message());
    const FieldTable table = field_table(physics);
    FOR_EACH_FIELD(field, &table)
        TRY(field->is_own ? check_field(given, physics, field) : OK);
    for (int i = 0; i < MAX_DEFINITIONS && *physics->definitions[i].name; i++) {
        const char *name = physics->definitions[i].name;
        TRY(check_name(given_rival(given, key_named("definitions"), name), name,
                       components_named(physics, name) ? "that of a field" : NULL, physics));
    }
    return OK;
}
