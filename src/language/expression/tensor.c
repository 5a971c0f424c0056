#include "language/expression/tensor.h"

const char *rank_phrase(int rank)
{
    return rank == 0 ? "a number" : rank == 1 ? "a vector" : "a tensor";
}

static void check_ranks(Tree *tree, Opcode operation, int first, int second)
{
    const char *name = OPERATIONS[operation].spelling;
    if (OPERATIONS[operation].syntax == SUM && first != second)
        TREE_FAULT(tree, "%s stands between %s and %s", name, rank_phrase(first),
                   rank_phrase(second));
    else if (operation == OP_TIMES && first > 0 && second > 0)
        TREE_FAULT(tree,
                   "* needs a number on one side, not %s and %s; write dot(a, b), cross(a, b) "
                   "or outer(a, b)",
                   rank_phrase(first), rank_phrase(second));
    else if (operation == OP_OVER && second > 0)
        TREE_FAULT(tree, "/ needs a number on its right, not %s", rank_phrase(second));
    else if (OPERATIONS[operation].syntax != SUM && OPERATIONS[operation].syntax != PRODUCT &&
             first + second > 0)
        TREE_FAULT(tree,
                   "%s takes numbers, not %s; name a component, or write norm(a) or dot(a, a)",
                   name, rank_phrase(MAX(first, second)));
}

Tensor tensor_apply(Tree *tree, Opcode operation, Tensor first, Tensor second)
{
    check_ranks(tree, operation, first.rank, second.rank);
    Tensor result = {.rank = MAX(first.rank, second.rank)};
    for (int i = 0; i < tensor_size(tree, result.rank); i++)
        result.at[i] = tree_apply(tree, operation, first.at[first.rank ? i : 0],
                                  second.at[second.rank ? i : 0]);
    return result;
}

Tensor tensor_choice(Tree *tree, Tensor condition, Tensor chosen, Tensor other)
{
    if (condition.rank > 0)
        TREE_FAULT(tree, "the condition before ? must be a number, not %s",
                   rank_phrase(condition.rank));
    if (chosen.rank != other.rank)
        TREE_FAULT(tree, "? chooses between %s and %s", rank_phrase(chosen.rank),
                   rank_phrase(other.rank));
    for (int i = 0; i < tensor_size(tree, chosen.rank); i++)
        chosen.at[i] = tree_choice(tree, condition.at[0], chosen.at[i], other.at[i]);
    return chosen;
}

Tensor tensor_of_rows(Tree *tree, const Tensor *rows, int count)
{
    if (count != tree->dimensions)
        return as_tensor(TREE_FAULT(tree, "a vector has %d components here, not %d%s",
                                    tree->dimensions, count,
                                    count == 1 ? "; to group, write (, not [" : ""));
    const int size = tensor_size(tree, rows->rank);
    Tensor result = {.rank = rows->rank + 1};
    for (int i = 0; i < count; i++) {
        if (rows[i].rank != rows->rank || rows->rank == 2)
            return as_tensor(TREE_FAULT(tree, "[ ] takes only numbers, or only vectors"));
        for (int j = 0; j < size; j++)
            result.at[i * size + j] = rows[i].at[j];
    }
    return result;
}
