/* Linear operators on a formula. They act on its retained modes, but x, y and z are not periodic,
 * so a derivative along one that the formula holds is taken by the rules of calculus. */
#pragma once

#include "language/expression/tree.h"

/* The factor (i kx)^a (i ky)^b (i kz)^c × (k²)^exponent × exp(-k² × spread). With an exponent, it
 * is zero for the mean. All zeros is the identity. */
typedef struct {
    int powers[3];
    int has_exponent;
    int exponent, spread; /* constant nodes */
} Operator;

enum { MAX_DERIVATIVES = 31 }; /* along one axis */

bool is_identity(Operator a);
bool same_operator(Operator a, Operator b);
Operator derivative_operator(int axis);
Operator compose(Tree *tree, Operator a, Operator b);

/* An operator's node has an operand that is neither scaled nor another operator. */
int tree_operate(Tree *tree, Operator factor, int node);
Operator operator_of(const TreeNode *node);

int tree_derivative(Tree *tree, int node, int axis);
