/* How the case of one launch differs from that of the launch before. */
#include "case/keys.h"

#include <string.h>

static void format_or_unset(const Key *key, const Case *settings, char text[VALUE_SIZE])
{
    if (key_is_written(key, settings))
        key_format(key, settings, text);
    else
        snprintf(text, VALUE_SIZE, "%s",
                 key->flags & LATER_KEY && key->fallback && key == key_in_use(settings, key->name)
                     ? key->fallback
                     : "not set");
}

static bool differs(const Key *key, const Case *earlier, const Case *later, char was[VALUE_SIZE],
                    char is[VALUE_SIZE])
{
    format_or_unset(key, earlier, was);
    format_or_unset(key, later, is);
    if (strcmp(was, is) == 0)
        return false;
    return key->type != &input_path_type ||
           !input_has_moved((const char *)earlier + key->offset, (const char *)later + key->offset,
                            later->output.directory);
}

Status case_continues(const Case *earlier, const Case *later)
{
    Status status = OK;
    for (const Key *key = keys; key < keys + key_count; key++) {
        char was[VALUE_SIZE];
        char is[VALUE_SIZE];
        if (key->flags & (MAY_CHANGE | STEERS) || !differs(key, earlier, later, was, is))
            continue;
        if (status != OK) {
            set_failure_message("%s, and %s differs", failure_message(), key->name);
            continue;
        }
        status = FAIL(BAD_INPUT, "%s is %.500s, but was %.500s", key->name, is, was);
        for (const Key *other = keys; other < keys + key_count; other++) {
            if (other->flags & SHORTHAND && keys_compete(key, other) && key_is_set(other, later))
                set_failure_message("%s (%s sets it)", failure_message(), other->name);
        }
    }
    return status;
}

Status case_each_change(const Case *earlier, const Case *later, ChangeAction act, void *context)
{
    for (const Key *key = keys; key < keys + key_count; key++) {
        char was[VALUE_SIZE];
        char is[VALUE_SIZE];
        if (differs(key, earlier, later, was, is))
            TRY(act(context, &(Change){key->name, was, is, key->flags & STEERS}));
    }
    return OK;
}
