/* A user's formula, such as "amplitude*sin(2pi*y)". muParser reads and evaluates it. */
#pragma once

#include "platform/base/status.h"

enum { MAX_FORMULA_LENGTH = 2000, MAX_NESTING = 32, MAX_PARAMETERS = 64, ITEM_NAME_SIZE = 64 };

typedef struct {
    char name[ITEM_NAME_SIZE];
    double value;
} Parameter;

/* The names that a formula may use, beside pi and the functions. */
typedef struct {
    const char *variables;       /* up to three letters, such as "xyz" or "t" */
    const Parameter *parameters; /* MAX_PARAMETERS, up to the first without a name */
} Scope;

/* One thread at a time may use it. */
typedef struct Expression Expression;

/* A mistake is BAD_INPUT, and the message starts with its position. */
Status expression_create(const char *text, Scope scope, Expression **created);
void expression_destroy(Expression *formula); /* takes NULL */

/* Of a text that expression_create accepts. It refuses 1 < y < 4 and 4pi^2, which muParser reads as
 * (1 < y) < 4 and (4pi)^2. */
Status expression_check_precedence(const char *text);

/* `values` has one for each of the scope's variables. */
double expression_at(Expression *formula, const double *values);

/* Whether a formula that expression_create accepts has this variable or parameter. */
bool expression_mentions(const char *text, const char *name);

/* BAD_INPUT, with the reason, unless a parameter may have this name. */
Status expression_check_name(const char *name);
