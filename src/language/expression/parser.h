/* From a formula's text to nodes of a tree. */
#pragma once

#include "language/expression/scope.h"
#include "language/expression/tensor.h"

/* A name for a value, such as a field. With _x or _xy behind it, it names a component. */
typedef struct Binding {
    const char *name;
    Tensor value;
    const char *refusal; /* if not NULL, why it cannot be used here */
} Binding;

/* Formulas that share a tree and a scope. Start one as `(Parsing){tree, scope}`. */
typedef struct {
    Tree *tree;
    Scope scope;

    /* Where a mistake is: in which definition, or NULL; in which text; and at which character. */
    const NamedFormula *culprit;
    const char *text;
    int position;
    /* One has 1 < y < 4, 4pi^2 or 0.5 && 0.5, to which format 1 gave other values. */
    bool differs_from_format_1;

    int depth;
    uint64_t begun, ended; /* a bit for each definition */
    Tensor definitions[MAX_DEFINITIONS];
} Parsing;

/* A function of vectors and fields. Its mistakes are faults of the tree. */
typedef struct Function {
    const char *name;
    int argument_count;
    Tensor (*apply)(const Parsing *parsing, const Tensor *arguments);
} Function;

/* A mistake is BAD_INPUT, and the message is its cause. */
Status parse_formula(Parsing *parsing, const char *text, Tensor *value);
Status parse_definition(Parsing *parsing, int number, Tensor *value);
/* Puts `at position 7 of "text": ` before that cause. It is BAD_INPUT. */
Status place_mistake(const Parsing *parsing);

/* NULL if the scope has none of this name. */
const Binding *binding_named(Scope scope, Token name);
