#include "language/expression/expression.h"

#include "language/expression/parser.h"

#include <stdlib.h>
#include <string.h>

enum { BLOCK = 128 };

struct Expression {
    Tree tree;
    double blocks[][BLOCK]; /* a node's values */
};

static void spread(double *block, int count)
{
    for (int i = 1; i < count; i++)
        block[i] = block[0];
}

Status expression_create(const char *text, Scope scope, Expression **created)
{
    Parsed parsed;
    const Status status = parse_formula(text, scope, &parsed);
    const Tree tree = parsed.tree;
    Expression *formula = *created =
        status == OK ? malloc(sizeof *formula + tree.count * sizeof *formula->blocks) : NULL;
    if (!formula) {
        free(tree.nodes);
        if (status != BAD_INPUT)
            return FAIL(FAILED, "out of host memory for a formula");
        return FAIL(BAD_INPUT, "at position %d of \"%.200s%s\": %s", parsed.position, text,
                    strlen(text) > 200 ? "..." : "", failure_message());
    }
    formula->tree = tree;
    for (int i = 0; i < tree.count; i++) {
        formula->blocks[i][0] = tree.nodes[i].value;
        spread(formula->blocks[i], BLOCK);
    }
    return OK;
}

void expression_destroy(Expression *formula)
{
    if (formula)
        free(formula->tree.nodes);
    free(formula);
}

/* A node that is the same along the line is evaluated once. */
static void evaluate_block(Expression *formula, const double *point, int variable, int count,
                           double *values)
{
    for (int i = 0; i < formula->tree.count; i++) {
        const TreeNode *node = &formula->tree.nodes[i];
        double *block = formula->blocks[i];
        const bool varies = node->variables & 1U << variable;
        const double *const operands[3] = {formula->blocks[node->operands[0]],
                                           formula->blocks[node->operands[1]],
                                           formula->blocks[node->operands[2]]};
        if (node->kind == NODE_VARIABLE)
            memcpy(block, varies ? values : &point[node->index],
                   (varies ? count : 1) * sizeof *block);
        else if (node->variables)
            tree_evaluate(node, operands, varies ? count : 1, block);
        if (node->variables && !varies)
            spread(block, count);
    }
    memcpy(values, formula->blocks[formula->tree.root], count * sizeof *values);
}

void expression_along(Expression *formula, const double *point, int variable, int count,
                      double *values)
{
    const bool varies = formula->tree.nodes[formula->tree.root].variables & 1U << variable;
    const int distinct = varies ? count : 1;
    for (int done = 0; done < distinct; done += BLOCK)
        evaluate_block(formula, point, variable, MIN(BLOCK, distinct - done), values + done);
    if (!varies)
        spread(values, count);
}

double expression_at(Expression *formula, const double *point)
{
    double value = point[0];
    evaluate_block(formula, point, 0, 1, &value);
    return value;
}

bool expression_mentions(const char *text, const char *name)
{
    for (Token token = token_at(text); token.kind != TOKEN_END; token = token_after(token))
        if (token.kind == TOKEN_NAME && token_is(token, name))
            return true;
    return false;
}

Status expression_check_name(const char *name)
{
    const Token token = token_at(name);
    const bool is_pi = token.has_pi && token.length == 2;
    if (!token_is(token, name) || (token.kind != TOKEN_NAME && !is_pi))
        return FAIL(BAD_INPUT, "a name takes letters, digits and _, and no digit first");
    if (is_pi || operation_named(token) || (!name[1] && strchr("xyzt", *name)))
        return FAIL(BAD_INPUT, "%s already has a meaning in formulas", name);
    return OK;
}
