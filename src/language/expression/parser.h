/* From a formula's text to its tree. */
#pragma once

#include "language/expression/scope.h"
#include "language/expression/tree.h"
#include "platform/base/status.h"

typedef struct {
    Tree tree;
    int position; /* of a mistake, in characters from 1 */
    /* It has 1 < y < 4, 4pi^2 or 0.5 && 0.5, to which format 1 gave other values. */
    bool differs_from_format_1;
} Parsed;

/* A mistake is BAD_INPUT, and the message is its cause. Free the nodes even if this fails. */
Status parse_formula(const char *text, Scope scope, Parsed *parsed);
