#include "language/expression/expression.h"
#include "language/expression/parser.h"
#include "support/harness.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const Parameter PARAMETERS[MAX_PARAMETERS] = {
    {"wave", 4}, {"pitch", 5}, {"e", 7}, {"half", 0.5}};
#define IN_SPACE ((Scope){"xyz", .parameters = PARAMETERS})

static void formulas_mean_what_they_do_on_paper(void **state)
{
    (void)state;
    const double x = 0.3;
    const double y = 2;
    const struct {
        const char *text;
        double value;
    } formulas[] = {
        {"-y^2", -4},
        {"y^3^2", 512},
        {"y^-1", 0.5},
        {"1 - y - 3", -4},
        {"pi", PI},
        {"2pi*x + 2 PI - π/2", 2 * PI * x + 1.5 * PI},
        {"x/2pi", x / (2 * PI)},
        {"(0.5 && 0.25) + 2*(0 || 0.5) + 4*(0.5 && 0) + 8*(0 || 0 && 1)", 3},
        {"(x < 9) == (y < 9) && 0 < x ? x < 9 : 0", 1},
        {"1e-1pi + 1D2 + .5 + 2.", 0.1 * PI + 102.5},
        {"pitch*e + sin (wave*x)", 35 + sin(4 * x)},
        {"log(y) + ln(y) + log10(100)", 2 * log(2) + 2},
        {"asinh(-1e9*y)", asinh(-2e9)},
        {"atan2(y, x)", atan2(y, x)},
        {"max(x, y, z) + min(x, y)", y + x},
        {"mod(-x, y)", y - x},
        {"x < 1 && y >= 2 ? sech(y) : 0", 1 / cosh(y)},
        {"(y == 2) + (y != 2) + sign(z)", 0},
        {"(1 < y < 4) + 2*(1 < x < 4) + 4*(3 > y >= 2 > x) + 8*(y == 2 == y)", 13},
        {"(y > 3 == 0) + 2*((1 < x) < 4)", 3},
        {"(half && half) ? 1 : 0", 1},
        {"4pi^2", 4 * PI * PI},
        {"y/4 pi ^y", y / (4 * PI * PI)},
        {"y^2pi", pow(y, 2 * PI)},
        {"z < 0 ? 1 : sqrt(z)", 1},
        {"z > 0 ? log(z) : y < 1 ? 0/0 : 5", 5},
        {"atan2(-0, z) - atan2(0, z)", -2 * PI},
    };
    for (int i = 0; i < COUNT_OF(formulas); i++) {
        Expression *formula = NULL;
        assert_ok(expression_create(formulas[i].text, IN_SPACE, &formula));
        const double value = expression_at(formula, (double[]){x, y, -1});
        if (!(fabs(value - formulas[i].value) <= 1e-15 * fabs(formulas[i].value)))
            fail_msg("%s is %.17g", formulas[i].text, value);
        expression_destroy(formula);
    }
}

static void mistakes_are_named_with_their_position(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        int position;
        const char *cause;
    } faults[] = {
        {"1 + wav*x", 5, "unknown name wav"},
        {"π + t", 5, "unknown name t"},
        {"_pi", 1, "unknown name"},
        {"rnd()", 1, "unknown function rnd"},
        {"x = 3", 3, "write == to compare, not ="},
        {"x += 3", 4, "write =="},
        {"0,5*x", 2, "decimal point"},
        {"x**2", 2, "write ^, not **"},
        {"1 + np.sin(x)", 5, "write sin, not np.sin"},
        {"2*math.pi", 3, "write pi, not math.pi"},
        {"np.arctan2(y, x)", 4, "write atan2, not arctan2"},
        {"x > 1 and y > 1", 7, "write &&, not and"},
        {"(x > 1) & (y > 1)", 9, "write &&, not &"},
        {"x.^2", 2, "write ^, not .^"},
        {"x % 2", 3, "write mod(a, b), not %"},
        {"x : y", 3, "this : has no ? before it"},
        {"", 1, "ends where a value"},
        {"max()", 5, "a value is missing before )"},
        {"hypot(x)", 1, "hypot takes two arguments, not 1"},
        {"2x", 2, "missing before x"},
        {"sin(x)(y)", 7, "missing before ("},
        {"0x10", 2, "missing before x10"},
        {"sin x", 1, "parentheses"},
        {"(x + sin(y)", 1, "never closed"},
        {"x)", 2, "has no ("},
        {"x − 1", 3, "unexpected character −"},
        {"\"x\"", 1, "unexpected character"},
        {"x + * y", 5, "a value is missing before *"},
        {"x +", 4, "ends where a value"},
        {"1 + sin(x, y)", 5, "sin takes one argument, not 2"},
        {"(x, y)", 3, "comma outside"},
        {"x < 1 ? 2", 7, "this ? has no : after it"},
    };
    for (int i = 0; i < COUNT_OF(faults); i++) {
        char position[32];
        snprintf(position, sizeof position, "at position %d of", faults[i].position);
        assert_fails(expression_create(faults[i].text, IN_SPACE, &(Expression *){NULL}), BAD_INPUT,
                     faults[i].cause);
        if (!strstr(failure_message(), position))
            fail_msg("%s", failure_message());
    }
}

static Status create_nested(int depth)
{
    char text[MAX_FORMULA_LENGTH] = "";
    memset(text, '(', depth);
    text[depth] = 'x';
    memset(text + depth + 1, ')', depth);
    Expression *formula = NULL;
    const Status status = expression_create(text, IN_SPACE, &formula);
    expression_destroy(formula);
    return status;
}

static void nesting_and_length_are_limited(void **state)
{
    (void)state;
    assert_ok(create_nested(MAX_NESTING));
    assert_fails(create_nested(MAX_NESTING + 1), BAD_INPUT, "nested more than 32 deep");
    char text[MAX_FORMULA_LENGTH + 2] = "";
    memset(text, '-', MAX_FORMULA_LENGTH);
    text[MAX_FORMULA_LENGTH] = 'x';
    Expression *formula = NULL;
    assert_fails(expression_create(text, IN_SPACE, &formula), BAD_INPUT, "up to 2000 characters");
    assert_ok(expression_create(text + 1, IN_SPACE, &formula));
    assert_true(expression_at(formula, (double[]){3, 0, 0}) == -3);
    expression_destroy(formula);
}

static void equal_subtrees_are_one_and_only_numbers_are_folded(void **state)
{
    (void)state;
    Tree tree;
    Tensor sum;
    assert_ok(tree_open(&tree, 3));
    assert_ok(parse_formula(&(Parsing){&tree, .scope = IN_SPACE}, "2*3*wave + wave*6", &sum));
    const TreeNode *nodes = tree.nodes;
    const int *summands = nodes[sum.at[0]].operands;
    const int *factors = nodes[summands[0]].operands;
    assert_int_equal(summands[0], summands[1]);
    assert_int_equal(nodes[factors[0]].kind, NODE_PARAMETER);
    assert_true(nodes[factors[1]].kind == NODE_NUMBER && nodes[factors[1]].value == 6);
    tree_close(&tree);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(formulas_mean_what_they_do_on_paper),
        cmocka_unit_test(mistakes_are_named_with_their_position),
        cmocka_unit_test(nesting_and_length_are_limited),
        cmocka_unit_test(equal_subtrees_are_one_and_only_numbers_are_folded),
    };
    return RUN_TESTS(argc, argv, tests);
}
