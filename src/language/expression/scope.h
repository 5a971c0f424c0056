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

/* The names that a formula may use, beside pi and the functions of numbers. An earlier member's
 * hide a later one's. Each list may be NULL, and ends at the first without a name. */
typedef struct {
    const char *variables;           /* some of the letters xyzt */
    const Parameter *parameters;     /* up to MAX_PARAMETERS */
    const NamedFormula *definitions; /* up to MAX_DEFINITIONS */
    const struct Binding *bindings;
    const struct Function *functions;
} Scope;
