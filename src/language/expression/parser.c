/* Recursive descent. After a mistake every token is the end, so that the descent unwinds. */
#include "language/expression/parser.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Scope scope;
    Parsed *parsed;
    Tree *tree;
    Token token;
    int depth;
    const char *fault;
} Parser;

/* What other languages write, and what a formula does. */
// clang-format off
static const char *const SPELLINGS[][2] = {
    {"**", "^"}, {".^", "^"}, {".*", "*"}, {"./", "/"}, {"×", "*"}, {"·", "*"}, {"²", "^2"},
    {"=", "== to compare"}, {"~=", "!="}, {"≤", "<="}, {"≥", ">="}, {"%", "mod(a, b)"},
    {"&", "&&"}, {"and", "&&"}, {"|", "||, or abs(a)"}, {"or", "||"}, {"!", "a == 0"},
    {"not", "a == 0"}, {"if", "a ? b : c"}, {"where", "a ? b : c"}, {"[", "("}, {"{", "("},
    {"e", "exp(1)"}, {"arcsin", "asin"}, {"arccos", "acos"}, {"arctan", "atan"},
    {"arctan2", "atan2"}, {"arcsinh", "asinh"}, {"arccosh", "acosh"}, {"arctanh", "atanh"},
    {"fabs", "abs"}, {"power", "pow"}, {"round", "rint"}, {"minimum", "min"}, {"maximum", "max"},
};
// clang-format on

static const char *spelling_of(Token token)
{
    for (int i = 0; i < COUNT_OF(SPELLINGS); i++)
        if (token_is(token, SPELLINGS[i][0]))
            return SPELLINGS[i][1];
    return NULL;
}

static int stop_at(Parser *parser, Token token)
{
    parser->fault = token.text;
    parser->token = token_at("");
    return 0;
}

/* Only the first mistake is named. */
#define MISTAKE(parser, token, ...)                                                                \
    ((parser)->fault ? 0 : (set_failure_message(__VA_ARGS__), stop_at(parser, token)))
#define SHOWN(token) MIN((token).length, ITEM_NAME_SIZE), (token).text

static Token take(Parser *parser)
{
    const Token token = parser->token;
    parser->token = token_after(token);
    return token;
}

static bool accept(Parser *parser, const char *symbol)
{
    return token_is(parser->token, symbol) && take(parser).length > 0;
}

static int apply(Parser *parser, const char *symbol, int first, int second)
{
    return tree_apply(parser->tree, operation_named(token_at(symbol)), first, second);
}

/* A token that stands where a value should, or else after one. */
static int refuse_token(Parser *parser, Token token, bool wants_value)
{
    if (spelling_of(token))
        return MISTAKE(parser, token, "write %s, not %.*s", spelling_of(token), SHOWN(token));
    if (token.kind == TOKEN_END)
        return MISTAKE(parser, token, "the formula ends where a value should follow");
    if (token.kind != TOKEN_SYMBOL || token_is(token, "("))
        return MISTAKE(parser, token, "an operator, such as *, is missing before %.*s",
                       SHOWN(token));
    if (!operation_named(token) && !strchr("),?:", *token.text))
        return MISTAKE(parser, token, "unexpected character %.*s", SHOWN(token));
    if (wants_value)
        return MISTAKE(parser, token, "a value is missing before %.*s", SHOWN(token));
    if (token_is(token, ","))
        return MISTAKE(parser, token, "a comma outside a function; a number takes a decimal point");
    return MISTAKE(parser, token, "this %c has no %c before it", *token.text,
                   token_is(token, ")") ? '(' : '?');
}

static int refuse_name(Parser *parser, Token name)
{
    const Token member = token_after(parser->token);
    if (token_is(parser->token, ".") && (member.kind == TOKEN_NAME || member.has_pi))
        return spelling_of(member) ? refuse_token(parser, member, true)
                                   : MISTAKE(parser, name, "write %.*s, not %.*s.%.*s",
                                             SHOWN(member), SHOWN(name), SHOWN(member));
    if (spelling_of(name))
        return refuse_token(parser, name, true);
    if (token_is(parser->token, "("))
        return MISTAKE(parser, name, "unknown function %.*s", SHOWN(name));
    char variables[16] = "";
    for (size_t i = 0; parser->scope.variables[i]; i++)
        memcpy(variables + 3 * i, (char[]){parser->scope.variables[i], ',', ' '}, 3);
    return MISTAKE(parser, name,
                   "unknown name %.*s; this formula may use %spi and the names under `parameters`",
                   SHOWN(name), variables);
}

// NOLINTBEGIN(misc-no-recursion): the limits of length and nesting bound it
static int parse_choice(Parser *parser);
static int parse_operations(Parser *parser, Precedence loosest);

/* A function's arguments or, without one, a formula in parentheses. */
static int parse_parentheses(Parser *parser, Token name, const Operation *function)
{
    const Token opening = take(parser);
    if (++parser->depth > MAX_NESTING)
        return MISTAKE(parser, opening, "parentheses are nested more than %d deep", MAX_NESTING);
    int node = parse_choice(parser);
    int count = 1;
    for (; function && accept(parser, ","); count++)
        node = tree_apply(parser->tree, function, node, parse_choice(parser));
    parser->depth--;
    if (parser->token.kind == TOKEN_END)
        return MISTAKE(parser, opening, "this ( is never closed");
    if (!accept(parser, ")"))
        return refuse_token(parser, parser->token, false);
    if (!function || function->takes_many)
        return node;
    if (count != (function->of_one ? 1 : 2))
        return MISTAKE(parser, name, "%s takes %s, not %d", function->name,
                       function->of_one ? "one argument" : "two arguments", count);
    return function->of_one ? tree_apply(parser->tree, function, node, 0) : node;
}

static int parse_name(Parser *parser, Token name)
{
    const Scope scope = parser->scope;
    const Operation *function = operation_named(name);
    if (function && !token_is(parser->token, "("))
        return MISTAKE(parser, name, "%s needs its argument in parentheses", function->name);
    if (function)
        return parse_parentheses(parser, name, function);
    for (int i = 0; scope.variables[i]; i++)
        if (name.length == 1 && *name.text == scope.variables[i])
            return tree_add(parser->tree, (TreeNode){NODE_VARIABLE, i, .variables = 1U << i});
    for (int i = 0; scope.parameters && i < MAX_PARAMETERS; i++)
        if (token_is(name, scope.parameters[i].name))
            return tree_add(parser->tree,
                            (TreeNode){NODE_PARAMETER, i, .value = scope.parameters[i].value});
    return refuse_name(parser, name);
}

/* 2pi is one number, as in x/2pi, but a power takes only its π. */
static int parse_number(Parser *parser, Token number)
{
    Tree *tree = parser->tree;
    if (!number.has_pi || !accept(parser, "^"))
        return tree_number(tree, number.has_pi ? number.number * PI : number.number);
    parser->parsed->differs_from_format_1 |= number.number != 1;
    const int exponent = parse_operations(parser, POWER);
    const int power = apply(parser, "^", tree_number(tree, PI), exponent);
    return apply(parser, "*", tree_number(tree, number.number), power);
}

static int parse_value(Parser *parser)
{
    if (token_is(parser->token, "("))
        return parse_parentheses(parser, parser->token, NULL);
    const Token token = take(parser);
    if (token.kind == TOKEN_NAME)
        return parse_name(parser, token);
    if (token.kind == TOKEN_NUMBER)
        return parse_number(parser, token);
    if (!token_is(token, "-") && !token_is(token, "+"))
        return refuse_token(parser, token, true);
    const int node = parse_operations(parser, POWER);
    return token_is(token, "+") ? node : apply(parser, "*", tree_number(parser->tree, -1), node);
}

/* a < b <= c and a == b == c are chains, but a < b == 0 compares a truth with 0. */
static bool are_chained(const Operation *first, const Operation *second)
{
    return first && ((strchr("<>", *first->name) && strchr("<>", *second->name)) ||
                     (first == second && *first->name == '='));
}

/* Format 1 cut both to an int. */
static bool had_other_truth(const TreeNode *a, const TreeNode *b)
{
    bool differs = false;
    for (int i = 0; i < 2; i++) {
        const double size = fabs((i ? a : b)->value);
        differs |= size != 0 && !(size >= 1 && size < INT32_MAX);
    }
    return differs && !a->variables && !b->variables;
}

static int parse_operations(Parser *parser, Precedence loosest)
{
    Tree *tree = parser->tree;
    int node = parse_value(parser);
    int right = 0;
    const Operation *previous = NULL;
    for (const Operation *next;
         (next = operation_named(parser->token)) && next->precedence >= loosest; previous = next) {
        take(parser);
        const int middle = right;
        const bool is_chain = are_chained(previous, next);
        right = parse_operations(parser, MIN(next->precedence + 1, POWER));
        parser->parsed->differs_from_format_1 |=
            is_chain ||
            (next->precedence <= BOTH && had_other_truth(&tree->nodes[node], &tree->nodes[right]));
        node = is_chain ? apply(parser, "&&", node, tree_apply(tree, next, middle, right))
                        : tree_apply(tree, next, node, right);
    }
    return node;
}

static int parse_choice(Parser *parser)
{
    const int condition = parse_operations(parser, EITHER);
    const Token mark = parser->token;
    if (!accept(parser, "?"))
        return condition;
    const int chosen = parse_choice(parser);
    if (parser->token.kind == TOKEN_END || token_is(parser->token, ")"))
        return MISTAKE(parser, mark, "this ? has no : after it");
    if (!accept(parser, ":"))
        return refuse_token(parser, parser->token, false);
    const int other = parse_choice(parser);
    return tree_add(parser->tree, (TreeNode){NODE_CHOICE, .operands = {condition, chosen, other}});
}
// NOLINTEND(misc-no-recursion)

Status parse_formula(const char *text, Scope scope, Parsed *parsed)
{
    const size_t length = strlen(text);
    *parsed = (Parsed){.position = 1};
    if (length > MAX_FORMULA_LENGTH) {
        parsed->position += MAX_FORMULA_LENGTH;
        return FAIL(BAD_INPUT, "a formula may have up to %d characters", MAX_FORMULA_LENGTH);
    }
    /* No byte makes more than two nodes. */
    parsed->tree = (Tree){calloc(2 * length + 1, sizeof(TreeNode)), .count = 1};
    if (!parsed->tree.nodes)
        return FAIL(FAILED, "out of host memory for a formula");
    Parser parser = {scope, parsed, &parsed->tree, .token = token_at(text)};
    parsed->tree.root = parse_choice(&parser);
    if (parser.token.kind != TOKEN_END)
        refuse_token(&parser, parser.token, false);
    for (const char *byte = text; parser.fault && byte < parser.fault; byte++)
        parsed->position += (*byte & 0xc0) != 0x80;
    return parser.fault ? BAD_INPUT : OK;
}
