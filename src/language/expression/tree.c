#include "language/expression/tree.h"

#include <math.h>

#define OF_TWO(name, result)                                                                       \
    static double name(double a, double b)                                                         \
    {                                                                                              \
        return (result);                                                                           \
    }

// clang-format off
OF_TWO(plus, a + b)     OF_TWO(minus, a - b)    OF_TWO(times, a * b)   OF_TWO(over, a / b)
OF_TWO(below, a < b)    OF_TWO(up_to, a <= b)   OF_TWO(above, a > b)   OF_TWO(down_to, a >= b)
OF_TWO(equal, a == b)   OF_TWO(unequal, a != b)
OF_TWO(both, a != 0 && b != 0)
OF_TWO(either, a != 0 || b != 0)
OF_TWO(power, b == 2 ? a * a : pow(a, b))
OF_TWO(modulo, a - b * floor(a / b))     /* with the divisor's sign, so periodic through zero */
OF_TWO(least, b < a || isnan(b) ? b : a) /* unlike fmin and fmax, these keep a NaN */
OF_TWO(most, b > a || isnan(b) ? b : a)

static double sign(double x)
// clang-format on
{
    return x > 0 ? 1 : x < 0 ? -1 : x;
}

static double sech(double x)
{
    return 1 / cosh(x);
}

// clang-format off
#define BETWEEN(name, function, level) {name, .of_two = (function), .precedence = (level)}
static const Operation OPERATIONS[] = {
    BETWEEN("+", plus, SUM),          BETWEEN("-", minus, SUM),
    BETWEEN("*", times, PRODUCT),     BETWEEN("/", over, PRODUCT),   BETWEEN("^", power, POWER),
    BETWEEN("<", below, COMPARISON),  BETWEEN("<=", up_to, COMPARISON),
    BETWEEN(">", above, COMPARISON),  BETWEEN(">=", down_to, COMPARISON),
    BETWEEN("==", equal, COMPARISON), BETWEEN("!=", unequal, COMPARISON),
    BETWEEN("&&", both, BOTH),        BETWEEN("||", either, EITHER),
    {"sin", .of_one = sin},     {"cos", .of_one = cos},     {"tan", .of_one = tan},
    {"asin", .of_one = asin},   {"acos", .of_one = acos},   {"atan", .of_one = atan},
    {"sinh", .of_one = sinh},   {"cosh", .of_one = cosh},   {"tanh", .of_one = tanh},
    {"asinh", .of_one = asinh}, {"acosh", .of_one = acosh}, {"atanh", .of_one = atanh},
    {"sech", .of_one = sech},   {"exp", .of_one = exp},     {"log", .of_one = log},
    {"ln", .of_one = log},      {"log10", .of_one = log10}, {"log2", .of_one = log2},
    {"sqrt", .of_one = sqrt},   {"abs", .of_one = fabs},    {"sign", .of_one = sign},
    {"floor", .of_one = floor}, {"ceil", .of_one = ceil},   {"rint", .of_one = rint},
    {"erf", .of_one = erf},     {"erfc", .of_one = erfc},   {"atan2", .of_two = atan2},
    {"pow", .of_two = power},   {"hypot", .of_two = hypot}, {"mod", .of_two = modulo},
    {"min", .of_two = least, .takes_many = true}, {"max", .of_two = most, .takes_many = true},
};
// clang-format on

const Operation *operation_named(Token name)
{
    for (int i = 0; i < COUNT_OF(OPERATIONS); i++)
        if (token_is(name, OPERATIONS[i].name))
            return &OPERATIONS[i];
    return NULL;
}

void tree_evaluate(const TreeNode *node, const double *const operands[3], int count, double *values)
{
    const double *a = operands[0];
    const double *b = operands[1];
    if (node->kind == NODE_CHOICE)
        for (int i = 0; i < count; i++)
            values[i] = a[i] != 0 ? b[i] : operands[2][i];
    else if (node->operation->of_one)
        for (int i = 0; i < count; i++)
            values[i] = node->operation->of_one(a[i]);
    else
        for (int i = 0; i < count; i++)
            values[i] = node->operation->of_two(a[i], b[i]);
}

static bool are_same(const TreeNode *a, const TreeNode *b)
{
    return a->kind == b->kind && a->index == b->index && a->operation == b->operation &&
           a->operands[0] == b->operands[0] && a->operands[1] == b->operands[1] &&
           a->operands[2] == b->operands[2] &&
           (a->kind != NODE_NUMBER ||
            (a->value == b->value && !signbit(a->value) == !signbit(b->value)));
}

static TreeNode folded(const Tree *tree, TreeNode node)
{
    const double *operands[3];
    bool is_number = true;
    for (int i = 0; i < 3; i++) {
        const TreeNode *operand = &tree->nodes[node.operands[i]];
        operands[i] = &operand->value;
        node.variables |= operand->variables;
        is_number &= operand->kind == NODE_NUMBER;
    }
    tree_evaluate(&node, operands, 1, &node.value);
    return is_number ? (TreeNode){NODE_NUMBER, .value = node.value} : node;
}

int tree_add(Tree *tree, TreeNode node)
{
    if (node.kind == NODE_OPERATION || node.kind == NODE_CHOICE)
        node = folded(tree, node);
    for (int i = 0; i < tree->count; i++)
        if (are_same(&tree->nodes[i], &node))
            return i;
    tree->nodes[tree->count] = node;
    return tree->count++;
}

int tree_number(Tree *tree, double value)
{
    return tree_add(tree, (TreeNode){NODE_NUMBER, .value = value});
}

int tree_apply(Tree *tree, const Operation *operation, int first, int second)
{
    return tree_add(
        tree, (TreeNode){NODE_OPERATION, .operation = operation, .operands = {first, second}});
}
