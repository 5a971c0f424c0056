/* What a formula may name, and how large it may be. */
#pragma once

enum { MAX_FORMULA_LENGTH = 2000, MAX_NESTING = 32, MAX_PARAMETERS = 64, ITEM_NAME_SIZE = 64 };

typedef struct {
    char name[ITEM_NAME_SIZE];
    double value;
} Parameter;

enum { MAX_DEFINITIONS = 64 };

/* A list of these ends at the first without a name. */
typedef struct {
    char name[ITEM_NAME_SIZE];
    char text[MAX_FORMULA_LENGTH + 1];
} NamedFormula;

/* The names that a formula may use, beside pi and the functions. */
typedef struct {
    const char *variables;       /* up to three letters, such as "xyz" or "t" */
    const Parameter *parameters; /* MAX_PARAMETERS, up to the first without a name; or NULL */
} Scope;
