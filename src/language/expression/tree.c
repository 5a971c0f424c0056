#include "language/expression/tree.h"

#include "language/expression/interpreter.h"
#include "platform/base/random.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#define DESCRIBE(name, spelling, syntax, value, ...) {spelling, syntax, {__VA_ARGS__}},
const Operation OPERATIONS[OPERATION_COUNT] = {EACH_OPERATION(DESCRIBE)};

int operation_named(Token name)
{
    for (int i = 0; i < OPERATION_COUNT; i++)
        if (token_is(name, OPERATIONS[i].spelling))
            return i;
    return token_is(name, "ln") ? OP_LOG : token_is(name, "pow") ? OP_POWER : -1;
}

double operate_on_unknowns(int opcode, double a, double b, double c)
{
    b = OPERATIONS[opcode].syntax == OF_ONE ? 1 : b;
    c = opcode == OP_CHOICE ? c : 1;
    if (opcode == OP_TIMES || opcode == OP_CHAIN)
        return a == 0 || b == 0 ? 0 : a * b;
    if (opcode == OP_OVER)
        return a == 0 ? 0 : a / b;
    if (isnan(a + b + c))
        return b == 0 && c == 0 ? 0 : NAN;
    double value = 0;
    operate_on_block(opcode, &a, &b, &c, 1, &value);
    /* As sin(pi*x) is, at x = 1. */
    return fabs(value) <= 4 * DBL_EPSILON * fabs(a) ? 0 : value;
}

Status tree_open(Tree *tree, int dimensions)
{
    *tree = (Tree){malloc(MAX_NODES * sizeof(TreeNode)), .dimensions = dimensions};
    if (!tree->nodes)
        return FAIL(FAILED, "out of host memory for a formula");
    memset(tree->buckets, -1, sizeof tree->buckets);
    tree_number(tree, 0);
    tree_number(tree, 1);
    return OK;
}

void tree_close(Tree *tree)
{
    free(tree->nodes);
}

static uint64_t number_bits(const TreeNode *node)
{
    uint64_t bits = 0;
    if (node->kind == NODE_NUMBER)
        memcpy(&bits, &node->value, sizeof bits);
    return bits;
}

static bool are_same(const TreeNode *a, const TreeNode *b)
{
    return a->kind == b->kind && a->index == b->index && number_bits(a) == number_bits(b) &&
           memcmp(a->operands, b->operands, sizeof a->operands) == 0;
}

static int *bucket_of(Tree *tree, const TreeNode *node)
{
    uint64_t key = random_key(number_bits(node) + node->kind, node->index);
    for (int i = 0; i < 3; i++)
        key = scramble(key + node->operands[i]);
    return &tree->buckets[key % BUCKETS];
}

static bool is_scaling(const Tree *tree, const TreeNode *node)
{
    return (is_operation(node, OP_TIMES) && is_uniform(tree, node->operands[0])) ||
           ((is_operation(node, OP_TIMES) || is_operation(node, OP_OVER)) &&
            is_uniform(tree, node->operands[1]));
}

/* A plain derivative leaves the other coordinates to calculus, but for those with a jump. */
static unsigned coordinates_past(const TreeNode *operated, unsigned inherited)
{
    const bool is_local = operated->operands[1] == ZERO && operated->operands[2] == ZERO;
    return is_local ? inherited & HAS_COORDINATES & ~(inherited / JUMPS_ALONG_X) : 0;
}

static unsigned own_traits(const Tree *tree, const TreeNode *node, unsigned inherited)
{
    if (node->kind == NODE_VARIABLE)
        return 1U << node->index | (node->index == TIME ? 0 : IS_NONLINEAR);
    if (node->kind == NODE_FIELD || node->kind == NODE_INPUT)
        return HAS_FIELDS;
    if (node->kind == NODE_NOISE)
        return HAS_FIELDS | IS_NONLINEAR;
    if (node->kind == NODE_OPERATOR)
        return HAS_FIELDS | (inherited & (HAS_TIME | IS_NONLINEAR)) |
               coordinates_past(node, inherited);
    if (node->kind != NODE_OPERATION || !(inherited & (HAS_COORDINATES | HAS_FIELDS)) ||
        is_sum(node) || is_scaling(tree, node))
        return inherited;
    const bool jumps = !OPERATIONS[node->index].slopes[0] || node->index == OP_MOD;
    const unsigned first = tree->nodes[node->operands[0]].traits;
    const unsigned deciding = node->index == OP_CHOICE && !(first & HAS_FIELDS) ? first : inherited;
    const bool is_cheap = jumps || node->index == OP_TIMES || node->index == OP_ABS;
    return inherited | IS_NONLINEAR | (is_cheap ? 0 : IS_COSTLY) |
           (jumps ? (deciding & HAS_COORDINATES) * JUMPS_ALONG_X : 0);
}

static int degree_of(const Tree *tree, const TreeNode *node)
{
    if (!(node->traits & (HAS_COORDINATES | HAS_FIELDS)))
        return 0;
    if (node->kind == NODE_FIELD || node->kind == NODE_OPERATOR)
        return 1;
    const TreeNode *a = &tree->nodes[node->operands[0]];
    const TreeNode *b = &tree->nodes[node->operands[1]];
    if (is_operation(node, OP_POWER) && !b->traits && b->value >= 0 && b->value == rint(b->value))
        return (int)fmin(a->degree * b->value, NO_POLYNOMIAL);
    if (is_operation(node, OP_TIMES) || is_scaling(tree, node))
        return MIN(a->degree + b->degree, NO_POLYNOMIAL);
    return is_sum(node) ? MAX(a->degree, b->degree) : NO_POLYNOMIAL;
}

static TreeNode completed(const Tree *tree, TreeNode node)
{
    unsigned inherited = 0;
    for (int i = 0; i < 3 && tree->count > 0; i++) {
        const TreeNode *operand = &tree->nodes[node.operands[i]];
        inherited |= operand->traits;
        node.fields |= operand->fields;
        node.depth = MAX(node.depth, operand->depth + 1);
        node.cuts = MAX(node.cuts, operand->cuts);
    }
    node.traits = own_traits(tree, &node, inherited);
    node.cuts += node.kind == NODE_OPERATOR && inherited & IS_NONLINEAR;
    node.degree = degree_of(tree, &node);
    if ((node.kind == NODE_FIELD || node.kind == NODE_INPUT) && node.index < 64)
        node.fields = (uint64_t)1 << node.index;
    memset(node.slopes, -1, sizeof node.slopes);
    return node;
}

int tree_add(Tree *tree, TreeNode node)
{
    if (tree->has_fault)
        return ZERO;
    int *bucket = bucket_of(tree, &node);
    for (int i = *bucket; i >= 0; i = tree->nodes[i].next)
        if (are_same(&tree->nodes[i], &node))
            return i;
    node = completed(tree, node);
    if (tree->count == MAX_NODES)
        return TREE_FAULT(tree, "written out, the formulas have more than %d parts", MAX_NODES);
    if (node.depth > MAX_TREE_DEPTH)
        return TREE_FAULT(tree, "written out, it is more than %d operations deep", MAX_TREE_DEPTH);
    node.next = *bucket;
    tree->nodes[tree->count] = node;
    return *bucket = tree->count++;
}

int tree_number(Tree *tree, double value)
{
    return tree_add(tree, (TreeNode){NODE_NUMBER, .value = value});
}

static int add_operation(Tree *tree, Opcode operation, int first, int second, int third)
{
    TreeNode node = {NODE_OPERATION, operation, .operands = {first, second, third}};
    const TreeNode *a = &tree->nodes[first];
    const TreeNode *b = &tree->nodes[second];
    const TreeNode *c = &tree->nodes[third];
    if (!(a->traits | b->traits | c->traits))
        operate_on_block(operation, &a->value, &b->value, &c->value, 1, &node.value);
    if (a->kind == NODE_NUMBER && b->kind == NODE_NUMBER && c->kind == NODE_NUMBER)
        return tree_number(tree, node.value);
    return tree_add(tree, node);
}

static bool is_zero(const Tree *tree, int node)
{
    return tree->nodes[node].kind == NODE_NUMBER && tree->nodes[node].value == 0;
}

/* Whether a zero beside it may be dropped. */
static bool is_tame(const Tree *tree, int node)
{
    const TreeNode *own = &tree->nodes[node];
    return own->traits & HAS_FIELDS ||
           (!own->traits && own->kind != NODE_NUMBER && isfinite(own->value));
}

int tree_apply(Tree *tree, Opcode operation, int first, int second)
{
    const TreeNode *exponent = &tree->nodes[second];
    if (operation == OP_POWER && exponent->kind == NODE_NUMBER && exponent->value == 2) {
        operation = OP_TIMES;
        second = first;
    }
    const bool commutes = operation == OP_PLUS || operation == OP_TIMES;
    if (commutes && (is_zero(tree, first) || (first < second && !is_zero(tree, second)))) {
        const int other = first;
        first = second;
        second = other;
    }
    if (second == ONE && (operation == OP_TIMES || operation == OP_OVER || operation == OP_POWER))
        return first;
    if (is_zero(tree, second) && is_tame(tree, first) && (commutes || operation == OP_MINUS))
        return operation == OP_TIMES ? ZERO : first;
    return add_operation(tree, operation, first, second, ZERO);
}

int tree_choice(Tree *tree, int condition, int chosen, int other)
{
    if (!tree->nodes[condition].traits || chosen == other)
        return tree->nodes[condition].value == 0 ? other : chosen;
    return add_operation(tree, OP_CHOICE, condition, chosen, other);
}

int tree_plus(Tree *tree, int first, int second)
{
    if (is_zero(tree, first) || is_zero(tree, second))
        return is_zero(tree, first) ? second : first;
    return tree_apply(tree, OP_PLUS, first, second);
}

int tree_times(Tree *tree, int first, int second)
{
    return is_zero(tree, first) || is_zero(tree, second)
               ? ZERO
               : tree_apply(tree, OP_TIMES, first, second);
}

Scaled tree_unscale(Tree *tree, int node)
{
    Scaled parts = {ONE, node};
    while (!is_uniform(tree, parts.rest) && is_scaling(tree, &tree->nodes[parts.rest])) {
        const TreeNode *own = &tree->nodes[parts.rest];
        const int uniform = is_uniform(tree, own->operands[1]);
        parts.factor = tree_apply(tree, own->index, parts.factor, own->operands[uniform]);
        parts.rest = own->operands[!uniform];
    }
    return is_uniform(tree, node) ? (Scaled){node, ONE} : parts;
}
