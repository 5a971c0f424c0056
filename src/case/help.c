/* What the table says to a user: in the list of keys, and about a wrong value. */
#include "case/keys.h"

#include <string.h>

/* As in "a, b or c". */
static void print_words(const Key *key, unsigned wanted, FILE *out)
{
    const char *words[32];
    int count = 0;
    for (int word = 0; word < key->word_count; word++) {
        if (key->words[word] && wanted & BIT(word))
            words[count++] = key->words[word];
    }
    for (int i = 0; i < count; i++)
        fprintf(out, "%s%s", i == 0 ? "" : i == count - 1 ? " or " : ", ", words[i]);
}

static void print_expected(const Key *key, FILE *out)
{
    fputs(key->type->expected, out);
    print_words(key, ~0U, out);
}

Status refuse_value(const Key *key, Node value)
{
    char expected[MESSAGE_SIZE] = "";
    FILE *out = fmemopen(expected, sizeof expected - 1, "w");
    if (out) {
        print_expected(key, out);
        fclose(out);
    }
    if (node_is_empty(value))
        return REFUSE(value, "%s has no value; it must be %s", key->name, expected);
    if (node_is_map(value))
        return REFUSE(value, "%s must be %s, not a section", key->name, expected);
    if (node_is_list(value))
        return REFUSE(value, "%s must be %s, not a list of %d", key->name, expected,
                      node_count(value));
    return REFUSE(value, "%s must be %s, not \"%.80s\"", key->name, expected, node_text(value));
}

static void print_key(const Key *key, FILE *out)
{
    fprintf(out, "%s\n    %s\n    takes: %s", key->name, key->help,
            key->item_size ? "names, each with " : "");
    print_expected(key, out);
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
        print_words(key_named(key->when.key), key->when.words, out);
    }
    fprintf(out, "\n    may change on a rerun: %s\n",
            key->flags & (MAY_CHANGE | STEERS) ? "yes" : "no");
}

void keys_print_help(FILE *out)
{
    for (const Key *key = keys; key < keys + key_count; key++)
        print_key(key, out);
}
