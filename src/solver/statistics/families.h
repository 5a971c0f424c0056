/* The fields whose squares add up to one spectrum. */
#pragma once

#include "solver/flow/sample.h"

typedef struct {
    char prefix[QUANTITY_NAME_SIZE]; /* of its quantities' names */
    int field, count;
    bool is_passive;
} FieldFamily;

typedef struct {
    int count;
    FieldFamily at[MAX_FIELDS]; /* the velocity is the first */
} Families;

Families families_of(const Physics *physics);
