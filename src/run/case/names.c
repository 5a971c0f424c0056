/* Finding keys and words by name. */
#include "run/case/keys.h"

#include <string.h>

const Key *key_named(const char *name)
{
    for (const Key *key = keys; key < keys + key_count; key++) {
        if (same_word(key->name, name))
            return key;
    }
    return NULL;
}

const Key *key_of_item(const char *name, const char **item)
{
    for (const Key *key = keys; key < keys + key_count; key++) {
        const char *rest = after_word(name, key->name);
        if ((key->item_size || key->type == &families_type) && rest && *rest == '.') {
            *item = rest + 1;
            return key;
        }
    }
    return NULL;
}

static bool holds(Condition condition, const Case *settings)
{
    if (!condition.key)
        return true;
    const Key *decider = key_in_use(settings, condition.key);
    return decider && condition.words & BIT(*(const int *)((char *)settings + decider->offset));
}

static bool applies(const Key *key, const Case *settings)
{
    return holds(key->when, settings) &&
           (!key->presence || *(const bool *)((const char *)settings + key->presence));
}

const Key *key_in_use(const Case *settings, const char *name)
{
    for (const Key *key = keys; key < keys + key_count; key++) {
        if (strcmp(key->name, name) == 0 && applies(key, settings))
            return key;
    }
    return NULL;
}

// NOLINTNEXTLINE(misc-no-recursion): a condition names an earlier key
bool key_serves(const char *name, unsigned words, Problem problem)
{
    if (!name || strcmp(name, "problem") == 0)
        return !name || words & BIT(problem);
    for (const Key *key = keys; key < keys + key_count; key++) {
        bool has_word = key->word_count == 0;
        for (int word = 0; word < key->word_count; word++)
            has_word |= key->words[word] && words & BIT(word);
        if (has_word && strcmp(key->name, name) == 0 &&
            key_serves(key->when.key, key->when.words, problem))
            return true;
    }
    return false;
}

bool is_section(const char *name)
{
    for (const Key *key = keys; key < keys + key_count; key++) {
        const char *rest = after_word(key->name, name);
        if (rest && (*rest == '.' || (!*rest && key->item_size)))
            return true;
    }
    return false;
}

bool key_is_set(const Key *key, const Case *settings)
{
    static const Case unset;
    const char *member = (const char *)settings + key->offset;
    if (key->given)
        return applies(key, settings) && *(const bool *)((const char *)settings + key->given);
    /* Of alternatives, and of lists of items, only those count that hold something. */
    const bool always = key->flags & REQUIRED ||
                        ((key->fallback || key->presence) && !key->choice && !key->item_size);
    return applies(key, settings) && (always || memcmp(member, &unset, key->size) != 0);
}

const char *case_word(const char *name, int value)
{
    for (const Key *key = keys; key < keys + key_count; key++) {
        if (strcmp(key->name, name) == 0 && value < key->word_count && key->words[value])
            return key->words[value];
    }
    return "unknown";
}

/* The letters to add, drop or change to make `typed` the first `length` letters of `name`. */
static int edit_distance(const char *typed, const char *name, int length)
{
    int row[length + 1];
    for (int j = 0; j <= length; j++)
        row[j] = j;
    for (; *typed; typed++) {
        int diagonal = row[0]++;
        for (int j = 1; j <= length; j++) {
            const int changed = diagonal + (folded(*typed) != folded(name[j - 1]));
            diagonal = row[j];
            row[j] = MIN(changed, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

static const char *last_part(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot ? dot + 1 : name;
}

typedef struct {
    const char *name;
    int length, distance;
} Guess;

static void consider(Guess *best, Guess guess)
{
    if (guess.distance < best->distance)
        *best = guess;
}

void describe_unknown(const char *name)
{
    const char *leaf = last_part(name);
    Guess best = {.distance = strlen(leaf) > 3 ? 3 : 2};
    for (const Key *key = keys; key < keys + key_count; key++) {
        const int length = (int)strlen(key->name);
        for (int end = 1; end <= length; end++) {
            if (end == length || key->name[end] == '.')
                consider(&best, (Guess){key->name, end, edit_distance(name, key->name, end)});
        }
        /* The right key in the wrong section, as a slip of indentation leaves it. */
        const char *own = last_part(key->name);
        consider(&best, (Guess){key->name, length, 1 + edit_distance(leaf, own, (int)strlen(own))});
    }
    consider(&best, (Guess){"sweep", 5, edit_distance(name, "sweep", 5)});
    if (best.name)
        set_failure_message("unknown key %s; did you mean %.*s?", name, best.length, best.name);
    else
        set_failure_message("unknown key %s; `whorl keys` lists them all", name);
}
