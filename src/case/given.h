/* The keys that a user gave, from their YAML to a Case. */
#pragma once

#include "case/keys.h"

typedef struct {
    const Key *key; /* the first row of its name */
    Node value;
} Entry;

/* In the order given, and with no two that compete. */
typedef struct {
    Entry entries[MAX_KEYS];
    int count;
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

/* The entry that is this key or its alternative, or NULL. */
const Entry *given_rival(const Given *given, const Key *key);
/* The entry for this key itself, or NULL. */
const Entry *given_entry(const Given *given, const char *name);
/* Where the user gave a key, for REFUSE. */
Node where_given(const Given *given, const char *name);
/* Adds an entry, in place of its rival if it has one. */
void given_put(Given *given, Entry entry);
void given_put_all(Given *given, const Given *later);

/* Reads the values, fills in the defaults and applies the rules. */
Status given_to_case(const Given *given, const char *file, Case *settings);

/* The defaults and the checks that depend on more than one key. */
Status apply_rules(const Given *given, const char *file, Case *settings);
/* Those of a flow's start, physics and forcing. */
Status apply_physics_rules(const Given *given, Case *settings);
