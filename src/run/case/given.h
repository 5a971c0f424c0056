/* The keys that a user gave, from their YAML to a Case. */
#pragma once

#include "run/case/keys.h"

typedef struct {
    const Key *key; /* the first row of its name */
    Node value;
    char item[ITEM_KEY_SIZE]; /* "", unless the key has items */
} Entry;

enum { MAX_ENTRIES = MAX_KEYS + MAX_PARAMETERS + MAX_DEFINITIONS + 4 * MAX_FIELDS };

/* In the order given, and with no two that compete. */
typedef struct {
    Entry entries[MAX_ENTRIES];
    int count;
    Entry dropped; /* one that the overrides have left with no effect, if its key is not NULL */
} Given;

/* All that one file, or one KEY=VALUE, says. */
typedef struct {
    Given values;
    Given axes;        /* the sweep's keys, each with its list of values */
    Node combinations; /* the sweep, if it is a list */
    bool whole_sweep;  /* it has `sweep` itself, not only `sweep.KEY` */
} Source;

/* Adds a key, or all the keys of a section; "" names the whole file. `place` is where the name
 * stands. It refuses a key that is unknown, repeated or beside its alternative. */
Status source_add(Source *source, const char *name, Node place, Node value);

/* The entry that is this key or its alternative, or NULL. An `item` of NULL matches any. */
const Entry *given_rival(const Given *given, const Key *key, const char *item);
/* The entry for this key itself, or NULL. */
const Entry *given_entry(const Given *given, const char *name);
/* Where the user gave a key, for REFUSE. */
Node where_given(const Given *given, const char *name);
/* The same for a key, or for the first key of a section. */
Node where_section(const Given *given, const char *name);
/* Adds an entry, in place of its rival if it has one. */
Status given_put(Given *given, const Entry *entry);
Status given_put_all(Given *given, const Given *later);

/* Reads one value into its member. */
Status entry_read(const Entry *entry, Case *settings);
/* Reads a key's value or its default, or refuses its absence. */
Status fill_key(const Key *key, const Given *given, const char *file, Case *settings);
/* Adds it to the keys that have no effect on the case. */
void note_unused(const Entry *entry, Case *settings);

/* Reads only the parameters, into a zeroed case. */
Status given_parameters(const Given *given, Case *settings);
/* Reads the values and fills in the defaults. The rules come after. */
Status given_fill(const Given *given, const char *file, Case *settings);
