#include "run/case/given.h"

#include "run/case/particle_keys.h"

#include <string.h>
#include <strings.h>

enum { NAME_SIZE = 160 };

const Entry *given_rival(const Given *given, const Key *key, const char *item)
{
    for (const Entry *entry = given->entries; entry < given->entries + given->count; entry++) {
        if (keys_compete(entry->key, key) && (!item || strcmp(entry->item, item) == 0))
            return entry;
    }
    return NULL;
}

const Entry *given_entry(const Given *given, const char *name)
{
    const Entry *entry = given_rival(given, key_named(name), NULL);
    return entry && strcmp(entry->key->name, name) == 0 ? entry : NULL;
}

Node where_given(const Given *given, const char *name)
{
    const Entry *entry = given_entry(given, name);
    return entry ? entry->value : (Node){0};
}

Node where_section(const Given *given, const char *name)
{
    const size_t length = strlen(name);
    for (const Entry *entry = given->entries; entry < given->entries + given->count; entry++)
        if (strncmp(entry->key->name, name, length) == 0 && strchr(".", entry->key->name[length]))
            return entry->value;
    return (Node){0};
}

Status given_put(Given *given, const Entry *entry)
{
    const Entry *rival = given_rival(given, entry->key, entry->item);
    if (!rival && given->count == MAX_ENTRIES)
        return REFUSE(entry->value,
                      "too many keys: the limit is %d parameters, %d definitions and %d fields",
                      MAX_PARAMETERS, MAX_DEFINITIONS, MAX_FIELDS);
    given->entries[rival ? rival - given->entries : given->count++] = *entry;
    return OK;
}

Status given_put_all(Given *given, const Given *later)
{
    for (int i = 0; i < later->count; i++)
        TRY(given_put(given, &later->entries[i]));
    return OK;
}

static Status refuse_repeat(Node place, const char *name, Node first)
{
    return REFUSE(place, "%s is repeated; it is also on line %d", name, node_line(first));
}

static Status add_key(Given *given, const Key *key, const char *item, Node place, Node value)
{
    if ((key->item_size && !*item) ||
        strlen(item) >= (key->item_size ? ITEM_NAME_SIZE : ITEM_KEY_SIZE))
        return REFUSE(place, "%s: a name must have 1 to %d characters", key->name,
                      ITEM_NAME_SIZE - 1);
    if (key->type == &families_type && *item && (!strchr(item, '.') || !family_part(item)))
        return refuse_part(place, item);
    if (key == key_named("equations") && (!strncmp(item, "dt(", 3) || strstr(item, "/dt")))
        return REFUSE(place, "equations: a key is the field's name alone, not %s", item);
    /* In {u: max(x, y)}, YAML sees the keys `u` and `y)`. */
    if (key->type == &formula_type && strpbrk(item, "()"))
        return REFUSE(place, "%s: put a formula that has a comma in quotes", key->name);
    const Entry *rival = given_rival(given, key, item);
    if (rival && rival->key == key)
        return refuse_repeat(place, full_name(key, item).text, rival->value);
    if (rival)
        return REFUSE(place, "%s and %s are alternatives; give only one", rival->key->name,
                      key->name);
    Entry entry = {.key = key, .value = value};
    snprintf(entry.item, sizeof entry.item, "%s", item);
    return given_put(given, &entry);
}

static const char *without_sweep(const char *name)
{
    return strncasecmp(name, "sweep.", strlen("sweep.")) == 0 ? name + strlen("sweep.") : name;
}

static Status add_section(Source *source, const char *section, Node map)
{
    for (int pair = 0; pair < node_count(map); pair++) {
        const Node place = node_key(map, pair);
        if (!*node_text(place))
            return REFUSE(place, "a key must be a word");
        char name[NAME_SIZE];
        snprintf(name, sizeof name, "%s%s%s", section, *section ? "." : "", node_text(place));
        /* The names of items keep their letter case, and add_key finds their repeats. */
        const char *item = NULL;
        const bool is_item = key_of_item(without_sweep(name), &item);
        for (int earlier = 0; earlier < pair && !is_item; earlier++) {
            if (same_word(node_text(place), node_text(node_key(map, earlier))))
                return refuse_repeat(place, name, node_key(map, earlier));
        }
        TRY(source_add(source, name, place, node_value(map, pair)));
    }
    return OK;
}

static Status add_sweep(Source *source, Node place, Node value)
{
    source->whole_sweep = true;
    if (node_count(value) == 0)
        return REFUSE(place, "sweep is empty; it takes keys with lists of values, or a list of "
                             "combinations");
    if (node_is_map(value))
        return add_section(source, "sweep", value);
    source->combinations = value;
    return OK;
}

/* An empty section would leave out what the user has asked for by naming it. */
static Status check_not_empty(const char *section, Node place, Node value)
{
    for (const Key *key = keys; key < keys + key_count && node_count(value) == 0; key++) {
        const size_t length = strlen(section);
        if (strncasecmp(key->name, section, length) != 0 ||
            key->name + length != strrchr(key->name, '.'))
            continue;
        return key->presence
                   ? REFUSE(place, "%s is empty; give %s, or leave it out", section, key->name)
                   : OK;
    }
    return OK;
}

Status source_add(Source *source, const char *name, Node place, Node value)
{
    if (same_word(name, "sweep"))
        return add_sweep(source, place, value);
    const char *own = without_sweep(name);
    const bool swept = own != name;

    const char *item = "";
    const Key *key = is_section(own) ? NULL : key_named(own);
    key = key ? key : key_of_item(own, &item);
    if (key && key->type == &families_type && *item && node_is_map(value) &&
        !(swept && strchr(item, '.')))
        return add_section(source, name, value);
    if (key)
        return add_key(swept ? &source->axes : &source->values, key, item, place, value);
    if (*name && !is_section(own)) {
        describe_unknown(own);
        return REFUSE(place, "%s%s", swept ? "sweep: " : "", failure_message());
    }
    if (node_is_map(value) || node_is_empty(value)) {
        TRY(check_not_empty(own, place, value));
        return add_section(source, name, value);
    }
    if (swept && node_is_list(value))
        return REFUSE(
            place, "sweep: %s is a section; sweep the keys in it, or give a list of combinations",
            own);
    return REFUSE(place, "%s must hold `key: value` pairs, with a space after each colon",
                  *name ? name : "a case");
}

static Status read_fallback(const Key *key, const char *yaml, Case *settings)
{
    Document document;
    Status status = document_parse("the default", yaml, &document);
    if (status == OK)
        status = key_read(key, document_root(&document), settings);
    document_release(&document);
    return status;
}

static Status refuse_missing(const Key *key, const char *file)
{
    set_failure_message("%s: missing key %s", file, key->name);
    for (const Key *other = keys; other < keys + key_count; other++) {
        if (keys_compete(key, other) && strcmp(key->name, other->name) != 0)
            set_failure_message("%s or %s", failure_message(), other->name);
    }
    return BAD_INPUT;
}

Status entry_read(const Entry *entry, Case *settings)
{
    if (entry->key->type == &families_type && *entry->item)
        return OK; /* the rules read it, once the list is there */
    return *entry->item ? item_read(entry->key, entry->item, entry->value, settings)
                        : key_read(entry->key, entry->value, settings);
}

Status fill_key(const Key *key, const Given *given, const char *file, Case *settings)
{
    for (int i = 0; i < given->count; i++) {
        Entry entry = given->entries[i];
        if (strcmp(entry.key->name, key->name) != 0)
            continue;
        entry.key = key;
        TRY(entry_read(&entry, settings));
        if (key->given)
            *(bool *)((char *)settings + key->given) = true;
    }
    if (given_rival(given, key, NULL))
        return OK;
    settings->defaulted[key - keys] = true;
    if (key->between_walls && settings->flow.grid.has_walls)
        return read_fallback(key, key->between_walls, settings);
    if (key->flags & REQUIRED)
        return refuse_missing(key, file);
    return key->fallback ? read_fallback(key, key->fallback, settings) : OK;
}

void note_unused(const Entry *entry, Case *settings)
{
    const size_t used = strlen(settings->unused);
    snprintf(settings->unused + used, sizeof settings->unused - used, "%s%s", used ? ", " : "",
             full_name(entry->key, entry->item).text);
}

/* A user who chose a word may keep the keys of another in the file, to switch by an override. One
 * who chose none has forgotten to, and would get the default unawares. */
static Status set_aside(const Entry *entry, const Given *given, Case *settings)
{
    const Key *key = entry->key;
    if (settings->problem == PROBLEM_EQUATIONS && !key_serves(key->name, ~0U, PROBLEM_EQUATIONS))
        return REFUSE(entry->value,
                      "%s has no meaning under problem: equations, which has no velocity, no "
                      "physics and no walls",
                      key->name);
    if (!given_entry(given, key->when.key))
        return REFUSE(entry->value, "%s has no effect unless %s is given too", key->name,
                      key->when.key);
    Case scratch = {0};
    memcpy(scratch.flow.physics.parameters, settings->flow.physics.parameters,
           sizeof scratch.flow.physics.parameters);
    TRY(entry_read(entry, &scratch));
    note_unused(entry, settings);
    return OK;
}

typedef enum { UNREAD, BEING_READ, READ } Progress;

/* After those that its formula mentions. */
// NOLINTNEXTLINE(misc-no-recursion): it visits each entry once
static Status read_parameter(const Given *given, int place, Progress *progress, Case *settings)
{
    const Entry *entry = &given->entries[place];
    if (expression_check_name(entry->item) != OK)
        return REFUSE(entry->value, "parameters.%s: %s", entry->item, failure_message());
    progress[place] = BEING_READ;
    for (int i = 0; i < given->count; i++) {
        const Entry *other = &given->entries[i];
        if (other->key != entry->key || progress[i] == READ ||
            !expression_mentions(node_text(entry->value), other->item))
            continue;
        if (progress[i] == BEING_READ)
            return REFUSE(entry->value,
                          "parameters.%s is defined in a circle: it uses %s, which "
                          "needs %s",
                          entry->item, other->item, entry->item);
        TRY(read_parameter(given, i, progress, settings));
    }
    progress[place] = READ;
    return entry_read(entry, settings);
}

Status given_parameters(const Given *given, Case *settings)
{
    const Key *parameters = key_named("parameters");
    Progress progress[MAX_ENTRIES] = {UNREAD};
    for (int i = 0; i < given->count; i++) {
        if (given->entries[i].key == parameters && progress[i] == UNREAD)
            TRY(read_parameter(given, i, progress, settings));
    }
    return OK;
}

Status given_fill(const Given *given, const char *file, Case *settings)
{
    memset(settings, 0, sizeof *settings);
    for (const Entry *entry = given->entries; entry < given->entries + given->count; entry++) {
        if (entry->key->presence)
            *(bool *)((char *)settings + entry->key->presence) = true;
    }
    /* These come first, since any other number may be a formula of them. */
    const Key *parameters = key_named("parameters");
    settings->defaulted[parameters - keys] = !given_rival(given, parameters, NULL);
    TRY(given_parameters(given, settings));
    for (const Key *key = keys; key < keys + key_count; key++) {
        if (key != parameters && key == key_in_use(settings, key->name))
            TRY(fill_key(key, given, file, settings));
    }
    for (const Entry *entry = given->entries; entry < given->entries + given->count; entry++) {
        if (entry->key != parameters && !key_in_use(settings, entry->key->name))
            TRY(set_aside(entry, given, settings));
    }
    if (given->dropped.key)
        note_unused(&given->dropped, settings);
    return OK;
}
