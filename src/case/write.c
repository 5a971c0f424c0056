/* A case as text: to keep, and to compare with another. */
#include "case/keys.h"

#include <string.h>

static bool is_written(const Key *key, const Case *settings)
{
    return !(key->flags & SHORTHAND) && key_is_set(key, settings);
}

/* Writes the name's last part, under those of its sections that `previous` has not opened. */
static void write_name(const char *name, const char *previous, FILE *out)
{
    int indent = 0;
    const char *part = name;
    for (const char *dot = strchr(part, '.'); dot; dot = strchr(part, '.')) {
        if (strncmp(name, previous, dot + 1 - name) != 0)
            fprintf(out, "%*s%.*s:\n", indent, "", (int)(dot - part), part);
        part = dot + 1;
        indent += 2;
    }
    fprintf(out, "%*s%s: ", indent, "", part);
}

Status case_to_yaml(const Case *settings, char **yaml)
{
    size_t size = 0;
    FILE *out = open_memstream(yaml, &size);
    const char *previous = "";
    for (const Key *key = keys; out && key < keys + key_count; key++) {
        if (!is_written(key, settings))
            continue;
        write_name(key->name, previous, out);
        key->type->write(key, (const char *)settings + key->offset, out);
        fputc('\n', out);
        previous = key->name;
    }
    return out && fclose(out) == 0 ? OK : FAIL(FAILED, "out of host memory while writing a case");
}

static void format_or_unset(const Key *key, const Case *settings, char text[VALUE_SIZE])
{
    if (is_written(key, settings))
        key_format(key, settings, text);
    else
        snprintf(text, VALUE_SIZE, "not set");
}

Status case_continues(const Case *earlier, const Case *later)
{
    Status status = OK;
    for (const Key *key = keys; key < keys + key_count; key++) {
        if (key->flags & MAY_CHANGE)
            continue;
        char was[VALUE_SIZE];
        char is[VALUE_SIZE];
        format_or_unset(key, earlier, was);
        format_or_unset(key, later, is);
        if (strcmp(was, is) == 0)
            continue;
        /* The first may only follow from a later one, as time.cfl does from time.scheme. */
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
