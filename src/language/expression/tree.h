/* A formula as a tree, in which equal subtrees are one and constants are folded. */
#pragma once

#include "language/expression/lexer.h"

/* How tightly an operator holds its operands. */
typedef enum { CALLED, EITHER, BOTH, COMPARISON, SUM, PRODUCT, POWER } Precedence;

/* A function, or an operator between two operands. */
typedef struct {
    const char *name;
    double (*of_one)(double);
    double (*of_two)(double, double);
    Precedence precedence;
    bool takes_many; /* it is applied to its arguments in turn */
} Operation;

/* NULL if there is none. */
const Operation *operation_named(Token name);

typedef enum {
    NODE_NUMBER,
    NODE_PARAMETER,
    NODE_VARIABLE,
    NODE_OPERATION,
    NODE_CHOICE
} TreeNodeKind;

typedef struct {
    TreeNodeKind kind;
    int index; /* of a parameter or a variable */
    const Operation *operation;
    int operands[3];    /* earlier nodes; a choice has its condition first */
    unsigned variables; /* a bit for each that it depends on */
    double value;       /* if it depends on none */
} TreeNode;

/* The first node is the number 0, which stands for every operand that a node lacks. */
typedef struct {
    TreeNode *nodes;
    int count, root;
} Tree;

/* These return a node's place. The tree must have room for one more. */
int tree_add(Tree *tree, TreeNode node);
int tree_number(Tree *tree, double value);
int tree_apply(Tree *tree, const Operation *operation, int first, int second);

/* Of an operation or a choice, at `count` points. */
void tree_evaluate(const TreeNode *node, const double *const operands[3], int count,
                   double *values);
