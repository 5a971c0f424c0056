/* A list of the names of fields, or of what follows from them. */
#pragma once

#include "spectral/equations/physics.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

/* A key's list has up to MAX_LISTED. Others may join two of those, or the state's fields and one,
 * and spell out the vorticity. */
enum { MAX_LISTED = 32, MAX_NAMES = MAX_FIELDS + MAX_LISTED + 4 };

typedef struct {
    int count;
    char at[MAX_NAMES][SCALAR_NAME_SIZE];
} Names;

/* Its place, or -1. */
static inline int names_find(const Names *names, const char *name)
{
    for (int i = 0; i < names->count; i++)
        if (strcmp(names->at[i], name) == 0)
            return i;
    return -1;
}

static inline bool names_have(const Names *names, const char *name)
{
    return names_find(names, name) >= 0;
}

/* Adds it unless it is there, and returns its place. */
static inline int names_add(Names *names, const char *name)
{
    if (!names_have(names, name)) {
        assert(names->count < MAX_NAMES);
        snprintf(names->at[names->count++], SCALAR_NAME_SIZE, "%.*s", SCALAR_NAME_SIZE - 1, name);
    }
    return names_find(names, name);
}

static inline void names_add_all(Names *names, const Names *more)
{
    for (int i = 0; i < more->count; i++)
        names_add(names, more->at[i]);
}
