/* A case as text. */
#include "run/case/keys.h"

#include <string.h>

bool key_is_written(const Key *key, const Case *settings)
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
        if (!key_is_written(key, settings))
            continue;
        write_name(key->name, previous, out);
        key_write(key, settings, out);
        fputc('\n', out);
        previous = key->name;
    }
    return out && fclose(out) == 0 ? OK : FAIL(FAILED, "out of host memory while writing a case");
}
