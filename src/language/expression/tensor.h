/* A number, a vector or a tensor, as a node for each of its components. Ranks that do not fit are a
 * fault of the tree. */
#pragma once

#include "language/expression/tree.h"

typedef struct {
    int rank;  /* 0, 1 or 2 */
    int at[9]; /* [i][j] is at i × the dimensions + j */
} Tensor;

static inline Tensor as_tensor(int node)
{
    return (Tensor){0, {node}};
}

static inline int tensor_size(const Tree *tree, int rank)
{
    return rank == 0 ? 1 : rank == 1 ? tree->dimensions : tree->dimensions * tree->dimensions;
}

/* Such as "a vector". */
const char *rank_phrase(int rank);

/* + and - take equal ranks, * and / a number on one side, and the others only numbers. */
Tensor tensor_apply(Tree *tree, Opcode operation, Tensor first, Tensor second);
Tensor tensor_choice(Tree *tree, Tensor condition, Tensor chosen, Tensor other);
/* [a, b, c], of numbers or of vectors. */
Tensor tensor_of_rows(Tree *tree, const Tensor *rows, int count);
