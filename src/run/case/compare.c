/* How the case of one launch differs from that of the launch before. */
#include "run/case/keys.h"

#include <stdlib.h>
#include <string.h>

/* The caller frees it. A list of positions may be longer than VALUE_SIZE. */
static char *value_or_unset(const Key *key, const Case *settings)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return NULL;
    if (key_is_written(key, settings))
        key_write(key, settings, out);
    else
        fputs("not set", out);
    fclose(out);
    return text;
}

static void follow_move(char was[PATH_SIZE], const char *is, const Case *later)
{
    if (input_has_moved(was, is, later->output.directory))
        memcpy(was, is, PATH_SIZE);
}

typedef Status (*KeyAction)(void *context, const Key *key, const Change *change);

static Status each_difference(const Case *earlier, const Case *later, KeyAction act, void *context)
{
    Case moved = *earlier;
    follow_move(moved.initial.path, later->initial.path, later);
    follow_move(moved.forcing.path, later->forcing.path, later);
    for (int i = 0; i < MAX_PARTICLE_FAMILIES; i++)
        follow_move(moved.particles[i].path, later->particles[i].path, later);
    if (earlier->initial.ignored_fields)
        memcpy(moved.initial.fields, later->initial.fields, sizeof moved.initial.fields);
    Status status = OK;
    for (const Key *key = keys; key < keys + key_count && status == OK; key++) {
        char *was = value_or_unset(key, &moved);
        char *is = value_or_unset(key, later);
        if (!was || !is)
            status = FAIL(FAILED, "out of host memory while comparing two cases");
        else if (strcmp(was, is) != 0)
            status = act(context, key, &(Change){key->name, was, is, key->flags & STEERS});
        free(is);
        free(was);
    }
    return status;
}

static bool has_only_grown(const Key *key, const Case *earlier, const Case *later)
{
    const bool is_names = key->type == &names_type;
    const size_t start = key->offset + (is_names ? offsetof(Names, at) : 0);
    const size_t end = key->offset + key->size;
    const size_t size = is_names ? SCALAR_NAME_SIZE : key->item_size ? key->item_size : key->size;
    static const Case unset;
    bool has_all = true;
    for (size_t was = start; was < end; was += size) {
        const char *item = (const char *)earlier + was;
        bool has = memcmp(item, &unset, size) == 0;
        for (size_t is = start; is < end; is += size)
            has |= memcmp(item, (const char *)later + is, size) == 0;
        has_all &= has;
    }
    return has_all;
}

typedef struct {
    const Case *earlier, *later;
    Status status;
} CaseComparison;

static Status judge(void *context, const Key *key, const Change *change)
{
    CaseComparison *verdict = context;
    if (key->flags & (MAY_CHANGE | STEERS) ||
        (key->flags & MAY_GROW && has_only_grown(key, verdict->earlier, verdict->later)))
        return OK;
    if (verdict->status != OK) {
        set_failure_message("%s, and %s differs", failure_message(), key->name);
        return OK;
    }
    verdict->status =
        FAIL(BAD_INPUT, "%s is %.500s, but was %.500s", key->name, change->is, change->was);
    if (key->flags & MAY_GROW)
        set_failure_message("%s (a rerun may only add to it)", failure_message());
    for (const Key *other = keys; other < keys + key_count; other++)
        if (other->flags & SHORTHAND && keys_compete(key, other) &&
            key_is_set(other, verdict->later))
            set_failure_message("%s (%s sets it)", failure_message(), other->name);
    return OK;
}

Status case_continues(const Case *earlier, const Case *later)
{
    CaseComparison verdict = {earlier, later, OK};
    TRY(each_difference(earlier, later, judge, &verdict));
    return verdict.status;
}

typedef struct {
    ChangeAction act;
    void *context;
} Listener;

static Status pass_on(void *context, const Key *key, const Change *change)
{
    (void)key;
    const Listener *listener = context;
    return listener->act(listener->context, change);
}

Status case_each_change(const Case *earlier, const Case *later, ChangeAction act, void *context)
{
    return each_difference(earlier, later, pass_on, &(Listener){act, context});
}

/* Reading the case again applies the rules to the values that it has gained. */
static Status settle(Case *settings)
{
    char *yaml = NULL;
    TRY(case_to_yaml(settings, &yaml));
    Case settled;
    const Status status = case_parse("the case", yaml, NO_OVERRIDES, &settled);
    free(yaml);
    TRY(status);
    memcpy(settled.defaulted, settings->defaulted, sizeof settled.defaulted);
    memcpy(settled.unused, settings->unused, sizeof settled.unused);
    *settings = settled;
    return OK;
}

Status case_keep_defaults(const Case *earlier, Case *later)
{
    Case kept = *later;
    bool has_gained = false;
    for (int row = 0; row < key_count; row++) {
        const Key *key = &keys[row];
        if (!earlier->defaulted[row] || key->flags & (MAY_CHANGE | MAY_GROW) ||
            key != key_in_use(later, key->name))
            continue;
        const char *was = (const char *)earlier + key->offset;
        char *is = (char *)&kept + key->offset;
        if (memcmp(is, was, key->size) == 0) {
            kept.defaulted[row] = true; /* also where case.yaml is run, which names every key */
        } else if (later->defaulted[row]) {
            memcpy(is, was, key->size);
            has_gained = true;
        }
    }
    if (has_gained)
        TRY(settle(&kept));
    TRY(case_continues(earlier, &kept));
    *later = kept;
    return OK;
}
