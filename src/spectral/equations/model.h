/* A case's names and its right-hand sides, as nodes of one tree. */
#pragma once

#include "language/compiler/system.h"
#include "language/expression/parser.h"
#include "spectral/equations/builtin.h"

typedef struct {
    const Physics *physics;
    const Grid *grid;
    FieldTable fields;
    Tree tree;
    FormulaUse use;
    Binding names[MAX_FIELDS + 16];
    Parsing parsing;
} Model;

Status model_open(Model *model, const Physics *physics, const Grid *grid, FormulaUse use);
/* Returns the status, for a caller's last line. */
Status model_close(Model *model, Status status);

/* Sets nodes[c] for each component c of the field or the component that `key` names, or nodes[0]
 * for the number that a NULL key asks for. A mistake's message has its place and its cause, and any
 * definition that it is in is the parsing's culprit. */
Status model_parse(Model *model, const char *text, const char *key, int nodes[MAX_FIELDS]);

/* Add to each component's time derivative: the built-in terms of some kinds, and the case's own.
 * The second gives the equation that has a mistake. */
void add_builtin_sides(Model *model, unsigned kinds, int sides[MAX_FIELDS]);
Status add_typed_sides(Model *model, int sides[MAX_FIELDS], const NamedFormula **culprit);

/* What the compiler is given. */
void model_begin_system(const Model *model, System *system);
