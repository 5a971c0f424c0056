#include "language/expression/parser.h"
#include "run/case/keys.h"
#include "run/migration/migration.h"

#include <stdlib.h>
#include <string.h>

/* The defaults of format 1, but for keys that belong to one launch. A stored case that does not
 * name a key had the first value here, and one that has any of them is taken to have left it open.
 * A new key whose default would change an old run takes a row, with the value that does not. */
static const struct {
    const char *key, *value;
} DEFAULTS[] = {
    {"box", "2pi"},
    {"precision", "double"},
    {"dealias", "two-thirds"},
    {"walls.kind", "no-slip"},
    {"initial.time", "zero"},
    {"initial.energy", "0.5"},
    {"initial.noise", "0"},
    {"initial.seed", "1"},
    {"physics.hyperviscosity.fields", "velocity"},
    {"physics.les.constant", "0.17"},
    {"physics.les.prandtl", "0.6"},
    {"forcing.correlation_time", "1"},
    {"forcing.band", "[1, 2]"},
    {"time.cfl", "1.2"},
    {"time.cfl", "0.6"},
    {"time.cfl", "0.85"},
    {"time.cfl", "0.45"},
    {"time.cfl", "0.7"},
    {"time.scheme", "rk4"},
    {"time.scheme", "rk3"},
    {"output.series_every", "step"},
    {"output.fields_every", "never"},
    {"output.statistics_every", "ends"},
    {"output.slices_every", "never"},
    {"output.particles_every", "ends"},
    {"output.checkpoint_every", "ends"},
};

static bool is_first_of_its_key(int row)
{
    return row == 0 || strcmp(DEFAULTS[row].key, DEFAULTS[row - 1].key) != 0;
}

/* A force to which format 1 gave other values must not pass for the same text of today's. */
static void mark_other_meaning(char text[MAX_FORMULA_LENGTH + 1], Scope scope)
{
    Tree tree;
    Parsing parsing = {&tree, .scope = scope};
    if (tree_open(&tree, 3) == OK && parse_formula(&parsing, text, &(Tensor){0}) == OK &&
        parsing.differs_from_format_1) {
        char marked[MAX_FORMULA_LENGTH + 1];
        snprintf(marked, sizeof marked, "%.200s, to which Whorl 0.1 gave other values", text);
        memcpy(text, marked, strlen(marked) + 1);
    }
    tree_close(&tree);
}

Status migration_case(const char *name, const char *yaml, Case *settings)
{
    TRY(case_parse(name, yaml, NO_OVERRIDES, settings));
    char texts[COUNT_OF(DEFAULTS)][80];
    char *words[COUNT_OF(DEFAULTS)];
    int count = 0;
    for (int row = 0; row < COUNT_OF(DEFAULTS); row++) {
        const Key *key = key_in_use(settings, DEFAULTS[row].key);
        if (!key || !settings->defaulted[key - keys] || !key_is_set(key, settings) ||
            !is_first_of_its_key(row))
            continue;
        snprintf(texts[row], sizeof *texts, "%s=%s", key->name, DEFAULTS[row].value);
        words[count++] = texts[row];
    }
    TRY(case_parse(name, yaml, (Overrides){words, count}, settings));
    for (int row = 0; row < COUNT_OF(DEFAULTS); row++) {
        const Key *key = key_in_use(settings, DEFAULTS[row].key);
        if (!key)
            continue;
        char value[VALUE_SIZE];
        key_format(key, settings, value);
        settings->defaulted[key - keys] |= strcmp(value, DEFAULTS[row].value) == 0;
    }
    /* A file's noise was added also where the command line gave another kind of start. */
    settings->defaulted[key_named("initial.noise") - keys] = true;
    settings->initial.ignored_fields = settings->initial.kind != INITIAL_FORMULA;
    mark_other_meaning(settings->forcing.modulation,
                       (Scope){"t", .parameters = settings->flow.physics.parameters});
    for (int i = 0; i < MAX_FIELDS; i++)
        mark_other_meaning(settings->forcing.fields[i].text,
                           (Scope){"xyz", .parameters = settings->flow.physics.parameters});
    return OK;
}
