/* Formulas of numbers as one tree, in which equal subtrees are one and constants are folded. A node
 * is known by its place, and its operands come before it. */
#pragma once

#include "language/expression/lexer.h"
#include "language/expression/operations.h"
#include "platform/base/status.h"

typedef struct {
    const char *spelling;
    Syntax syntax;
    const char *slopes[2];
} Operation;

extern const Operation OPERATIONS[OPERATION_COUNT];

/* -1 if there is none. */
int operation_named(Token name);

/* An operation's value, where NaN stands for any finite number. */
double operate_on_unknowns(int opcode, double a, double b, double c);

typedef enum {
    NODE_NUMBER,
    NODE_PARAMETER,
    NODE_VARIABLE,  /* x, y, z or t */
    NODE_FIELD,     /* a component of the state, or another field of modes after those */
    NODE_NOISE,     /* of its operand, a whole number */
    NODE_OPERATOR,  /* on its first operand; see calculus.h */
    NODE_OPERATION, /* its index is an Opcode */
    NODE_INPUT      /* the compiler's: a field's value at a point */
} TreeNodeKind;

enum { TIME = 3 }; /* the variable after x, y and z */

/* What a node depends on. Variable i has bit i. */
enum {
    HAS_COORDINATES = 7,
    HAS_TIME = 1 << TIME,
    HAS_FIELDS = 1 << 4, /* or operators, or noise */
    IS_NONLINEAR = 1 << 5,
    IS_COSTLY = 1 << 6,    /* it divides, or calls a function, at each point */
    JUMPS_ALONG_X = 1 << 7 /* and y and z, in the next bits */
};

typedef struct {
    TreeNodeKind kind;
    int index;
    int operands[3];
    double value; /* if it has no traits */

    /* tree_add finds the rest. */
    unsigned traits;
    uint64_t fields; /* a bit for each field, or input, that it reads */
    int depth;
    int degree;    /* as a polynomial of retained modes, or NO_POLYNOMIAL */
    int cuts;      /* the most operators on products that lie one within another */
    int slopes[3]; /* its derivatives along the axes, once they are known; else -1 */
    int next;      /* in its bucket */
} TreeNode;

enum { MAX_NODES = 1 << 15, MAX_TREE_DEPTH = 2048, BUCKETS = 1 << 10, NO_POLYNOMIAL = 100 };

/* ZERO also stands for every operand that a node lacks. */
enum { ZERO, ONE };

typedef struct Tree {
    TreeNode *nodes;
    int count;
    int dimensions; /* of its vectors */
    bool has_walls; /* across x, along which a field is then a polynomial, as x is */
    bool has_fault; /* then the failure message is set, and every new node is ZERO */
    int buckets[BUCKETS];
} Tree;

Status tree_open(Tree *tree, int dimensions);
void tree_close(Tree *tree);

/* Only the first fault is named. It is ZERO. */
#define TREE_FAULT(tree, ...)                                                                      \
    ((tree)->has_fault ? ZERO : (set_failure_message(__VA_ARGS__), (tree)->has_fault = true, ZERO))

int tree_add(Tree *tree, TreeNode node);
int tree_number(Tree *tree, double value);
int tree_apply(Tree *tree, Opcode operation, int first, int second);
int tree_choice(Tree *tree, int condition, int chosen, int other);
/* These two also drop a ZERO beside a formula of x, y, z or t, which might not be finite. */
int tree_plus(Tree *tree, int first, int second);
int tree_times(Tree *tree, int first, int second);

/* The same at every point, though perhaps not at every time. */
static inline bool is_uniform(const Tree *tree, int node)
{
    return !(tree->nodes[node].traits & (HAS_COORDINATES | HAS_FIELDS));
}

static inline bool is_operation(const TreeNode *node, Opcode operation)
{
    return node->kind == NODE_OPERATION && node->index == (int)operation;
}

static inline bool is_sum(const TreeNode *node)
{
    return is_operation(node, OP_PLUS) || is_operation(node, OP_MINUS);
}

/* A node as factor × rest, with all of its uniform factors and divisors in the first. */
typedef struct {
    int factor, rest;
} Scaled;

Scaled tree_unscale(Tree *tree, int node);
