/* The list of keys that `whorl keys` prints. */
#include "run/case/keys.h"

#include <string.h>

static void print_key(const Key *key, FILE *out)
{
    fprintf(out, "%s\n    %s\n    takes: %s%s", key->name, key->help,
            key->item_size ? "names, each with " : "", key->type->expected);
    words_print(key, ~0U, out);
    if (key->fallback || key->flags & REQUIRED)
        fprintf(out, "\n    default: %s", key->fallback ? key->fallback : "none; it is required");
    if (key->between_walls)
        fprintf(out, "\n    default between walls: %s", key->between_walls);
    for (const Key *other = keys; other < keys + key_count; other++) {
        if (keys_compete(key, other) && strcmp(key->name, other->name) != 0)
            fprintf(out, "\n    alternative: %s", other->name);
    }
    if (key->when.key) {
        fprintf(out, "\n    used if: %s is ", key->when.key);
        words_print(key_named(key->when.key), key->when.words, out);
    }
    fprintf(out, "\n    may change on a rerun: %s\n",
            key->flags & (MAY_CHANGE | STEERS) ? "yes"
            : key->flags & MAY_GROW            ? "additions"
                                               : "no");
}

void keys_print_help(FILE *out)
{
    for (const Key *key = keys; key < keys + key_count; key++)
        print_key(key, out);
}
