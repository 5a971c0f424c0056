/* A user's formula, such as "amplitude*sin(2pi*y)", which is evaluated a block of points at a time.
 * A value has the same bits whichever points are evaluated with it. */
#pragma once

#include "language/expression/scope.h"
#include "platform/base/status.h"

/* One thread at a time may use it. */
typedef struct Expression Expression;

/* A mistake is BAD_INPUT, and the message starts with its position. */
Status expression_create(const char *text, Scope scope, Expression **created);
struct Tree;
/* From a node that holds no field, with its variables in this order. */
Status expression_of_node(struct Tree *tree, int node, const char *variables, Expression **created);
void expression_destroy(Expression *formula); /* takes NULL */

/* `point` has a value for each of the scope's variables. */
double expression_at(Expression *formula, const double *point);
bool expression_varies(const Expression *formula, int variable);
/* Along a line through the point. `values` comes with the values that one variable takes there, and
 * leaves with the formula's. */
void expression_along(Expression *formula, const double *point, int variable, int count,
                      double *values);

/* Whether a text has this variable or parameter. */
bool expression_mentions(const char *text, const char *name);

/* BAD_INPUT, with the reason, unless a parameter may have this name. */
Status expression_check_name(const char *name);
