#include "language/expression/expression.h"

#include "language/expression/parser.h"
#include "language/expression/routine.h"

#include <stdlib.h>
#include <string.h>

struct Expression {
    char variables[5];
    unsigned traits;
    Span routine;
    Code code;
    double registers[REGISTERS][LANES];
};

Status expression_of_node(Tree *tree, int node, const char *variables, Expression **created)
{
    Expression *formula = *created = malloc(sizeof *formula);
    if (!formula)
        return FAIL(FAILED, "out of host memory for a formula");
    snprintf(formula->variables, sizeof formula->variables, "%s", variables);
    formula->traits = tree->nodes[node].traits;
    formula->code.instruction_count = formula->code.constant_count = 0;
    Assembly assembly = {tree, &formula->code, .time_varies = true};
    formula->routine = assemble(&assembly, &node, &(int){0}, 1);
    if (!tree->has_fault)
        return OK;
    free(formula);
    *created = NULL;
    return BAD_INPUT;
}

Status expression_create(const char *text, Scope scope, Expression **created)
{
    Tree tree;
    Parsing parsing = {&tree, .scope = scope};
    Tensor value;
    *created = NULL;
    TRY(tree_open(&tree, 3));
    const Status status = parse_formula(&parsing, text, &value) == OK
                              ? expression_of_node(&tree, value.at[0], scope.variables, created)
                              : place_mistake(&parsing);
    tree_close(&tree);
    return status;
}

void expression_destroy(Expression *formula)
{
    free(formula);
}

/* Of the tree's variable among the scope's. */
static int place_of_variable(const Expression *formula, int index)
{
    return (int)(strchr(formula->variables, "xyzt"[index]) - formula->variables);
}

bool expression_varies(const Expression *formula, int variable)
{
    const char letter = formula->variables[variable];
    return formula->traits & 1U << (letter == 't' ? TIME : letter - 'x');
}

static void evaluate_block(Expression *formula, const double *point, int variable, int count,
                           double *values)
{
    for (int i = 0; i < formula->routine.count; i++) {
        const Instruction step = formula->code.instructions[i];
        const int place =
            step.opcode == LOAD_VARIABLE ? place_of_variable(formula, step.index) : -1;
        if (step.opcode == STORE_OUTPUT)
            memcpy(values, formula->registers[step.a], count * sizeof *values);
        else if (place == variable)
            memcpy(formula->registers[step.to], values, count * sizeof *values);
        else if (place >= 0)
            fill_block(formula->registers[step.to], count, point[place]);
        else
            interpret(step, formula->code.constants, formula->registers, count);
    }
}

void expression_along(Expression *formula, const double *point, int variable, int count,
                      double *values)
{
    const int distinct = expression_varies(formula, variable) ? count : 1;
    for (int done = 0; done < distinct; done += LANES)
        evaluate_block(formula, point, variable, MIN(LANES, distinct - done), values + done);
    fill_block(values + distinct, count - distinct, values[0]);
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
    if (is_pi || operation_named(token) >= 0 || (!name[1] && strchr("xyzt", *name)))
        return FAIL(BAD_INPUT, "%s already has a meaning in formulas", name);
    return OK;
}
