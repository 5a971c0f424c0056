/* The table of keys, which drives parsing, defaults, checks, help and writing.
 *
 * A new key takes a member of Case, a row in keys.c and a row in docs/case-files.md. A new sort of
 * value takes a Type in types.c, and a rule that ties keys together goes into rules.c. */
#pragma once

#include "run/case/types.h"

extern const Key keys[];
extern const int key_count;

/* The first row with this name, or NULL. */
const Key *key_named(const char *name);
/* The row that a name such as parameters.wave is an item of, and the item's own name; or NULL. */
const Key *key_of_item(const char *name, const char **item);
/* The row with this name whose condition holds, or NULL. */
const Key *key_in_use(const Case *settings, const char *name);
/* Whether some case of this problem uses the key, and may give it one of a set of words. */
bool key_serves(const char *name, unsigned words, Problem problem);
/* Whether the name is that of some keys' section, as "time" is. */
bool is_section(const char *name);
/* Whether the case uses the key, and has a value for it. */
bool key_is_set(const Key *key, const Case *settings);
/* Whether case.yaml has it. */
bool key_is_written(const Key *key, const Case *settings);
/* Sets the message "unknown key ...", with the nearest name if one is near. */
void describe_unknown(const char *name);

/* Every key, with its values, its default and its meaning. */
void keys_print_help(FILE *out);
