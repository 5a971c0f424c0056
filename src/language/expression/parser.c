/* Recursive descent. A mistake is a fault of the tree, and after one every token is the end, so
 * that the descent unwinds. */
#include "language/expression/parser.h"

#include <stdio.h>
#include <string.h>

/* Of one text. */
typedef struct {
    Parsing *parsing;
    Tree *tree;
    const char *text;
    const NamedFormula *definition; /* whose text it is, or NULL */
    Token token;
    int nesting;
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
    {"laplacian", "lap"}, {"gradient", "grad"}, {"trans", "transpose"}, {"tr", "trace"},
    {"laplace", "lap"}, {"heaviside", "a > 0"}, {"dt", "the right-hand side alone"},
    {"@", "dot(a, b)"}, {"∇", "grad, div, curl or lap"},
};
// clang-format on

static const char *spelling_of(Token token)
{
    for (int i = 0; i < COUNT_OF(SPELLINGS); i++)
        if (token_is(token, SPELLINGS[i][0]))
            return SPELLINGS[i][1];
    return NULL;
}

/* Blames a token for a fault that has no place yet. */
static Tensor checked(Parser *parser, Token token, Tensor value)
{
    Parsing *parsing = parser->parsing;
    if (!parser->tree->has_fault)
        return value;
    parser->token = token_at("");
    if (parsing->position == 0) {
        parsing->culprit = parser->definition;
        parsing->text = parser->text;
        parsing->position = 1;
        for (ptrdiff_t i = 0; i < token.text - parser->text; i++)
            parsing->position += (token.text[-1 - i] & 0xc0) != 0x80;
    }
    return as_tensor(ZERO);
}

#define MISTAKE(parser, token, ...)                                                                \
    checked(parser, token, as_tensor(TREE_FAULT((parser)->tree, __VA_ARGS__)))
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

static Tensor apply(Parser *parser, Token token, Opcode operation, Tensor first, Tensor second)
{
    return checked(parser, token, tensor_apply(parser->tree, operation, first, second));
}

static Tensor number_of(Parser *parser, double value)
{
    return as_tensor(tree_number(parser->tree, value));
}

/* A token that stands where a value should, or else after one. */
static Tensor refuse_token(Parser *parser, Token token, bool wants_value)
{
    if (token_is(token, "[") && parser->parsing->scope.functions)
        return MISTAKE(parser, token, "a component is written a_x or T_xy, not with [");
    if (spelling_of(token))
        return MISTAKE(parser, token, "write %s, not %.*s", spelling_of(token), SHOWN(token));
    if (token.kind == TOKEN_END)
        return MISTAKE(parser, token, "the formula ends where a value should follow");
    if (token.kind != TOKEN_SYMBOL || token_is(token, "("))
        return MISTAKE(parser, token, "an operator, such as *, is missing before %.*s",
                       SHOWN(token));
    if (operation_named(token) < 0 && !strchr(")],?:", *token.text))
        return MISTAKE(parser, token, "unexpected character %.*s", SHOWN(token));
    if (wants_value)
        return MISTAKE(parser, token, "a value is missing before %.*s", SHOWN(token));
    if (token_is(token, ","))
        return MISTAKE(parser, token, "a comma outside a function; a number takes a decimal point");
    return MISTAKE(parser, token, "this %c has no %c before it", *token.text,
                   token_is(token, ")")   ? '('
                   : token_is(token, "]") ? '['
                                          : '?');
}

static const Function *function_named(Scope scope, Token name)
{
    for (const Function *function = scope.functions; function && function->name; function++)
        if (token_is(name, function->name))
            return function;
    return NULL;
}

static Tensor refuse_name(Parser *parser, Token name)
{
    const Scope scope = parser->parsing->scope;
    const Token member = token_after(parser->token);
    if (token_is(parser->token, ".") && (member.kind == TOKEN_NAME || member.has_pi))
        return spelling_of(member) ? refuse_token(parser, member, true)
                                   : MISTAKE(parser, name, "write %.*s, not %.*s.%.*s",
                                             SHOWN(member), SHOWN(name), SHOWN(member));
    if (spelling_of(name))
        return refuse_token(parser, name, true);
    if (operation_named(name) >= 0 || function_named(scope, name))
        return MISTAKE(parser, name, "%.*s needs its argument in parentheses", SHOWN(name));
    if (token_is(parser->token, "("))
        return MISTAKE(parser, name, "unknown function %.*s", SHOWN(name));
    char known[512] = "";
    for (size_t i = 0; scope.variables[i]; i++)
        memcpy(known + 3 * i, (char[]){scope.variables[i], ',', ' '}, 3);
    for (const Binding *bound = scope.bindings; bound && bound->name; bound++)
        if (!bound->refusal && token_is(token_at(bound->name), bound->name) &&
            parser->tree->nodes[bound->value.at[0]].traits &&
            strlen(known) + strlen(bound->name) + 3 < sizeof known)
            sprintf(known + strlen(known), "%s, ", bound->name);
    return MISTAKE(
        parser, name,
        "unknown name %.*s; this formula may use %spi and the names under `parameters`%s",
        SHOWN(name), known,
        scope.definitions && *scope.definitions->name ? " and `definitions`" : "");
}

const Binding *binding_named(Scope scope, Token name)
{
    for (const Binding *bound = scope.bindings; bound && bound->name; bound++)
        if (token_is(name, bound->name))
            return bound;
    return NULL;
}

// NOLINTBEGIN(misc-no-recursion): MAX_TREE_DEPTH bounds it
static Tensor parse_choice(Parser *parser);
static Tensor parse_operations(Parser *parser, Syntax loosest);

static Tensor parse_text(Parsing *parsing, const char *text, const NamedFormula *definition)
{
    Parser parser = {parsing, parsing->tree, text, definition, .token = token_at(text)};
    if (strlen(text) > MAX_FORMULA_LENGTH)
        return MISTAKE(&parser, (Token){.text = text + MAX_FORMULA_LENGTH},
                       "a formula may have up to %d characters", MAX_FORMULA_LENGTH);
    const Tensor value = checked(&parser, token_at(text), parse_choice(&parser));
    return parser.token.kind == TOKEN_END ? value : refuse_token(&parser, parser.token, false);
}

static Tensor defined(Parsing *parsing, int number)
{
    const NamedFormula *definition = &parsing->scope.definitions[number];
    const uint64_t bit = (uint64_t)1 << number;
    if (parsing->ended & bit)
        return parsing->definitions[number];
    if (parsing->begun & bit) {
        TREE_FAULT(parsing->tree, "%s is defined by itself, in a circle of", definition->name);
        for (int i = 0, listed = 0; i < MAX_DEFINITIONS; i++)
            if ((parsing->begun & ~parsing->ended) >> i & 1)
                set_failure_message("%s%s %s", failure_message(), listed++ ? "," : "",
                                    parsing->scope.definitions[i].name);
        return as_tensor(ZERO);
    }
    parsing->begun |= bit;
    parsing->definitions[number] = parse_text(parsing, definition->text, definition);
    parsing->ended |= bit;
    return parsing->definitions[number];
}

/* A definition or a binding. */
static bool look_up(Parser *parser, Token name, Tensor *value)
{
    const Scope scope = parser->parsing->scope;
    for (int i = 0; scope.definitions && i < MAX_DEFINITIONS && *scope.definitions[i].name; i++)
        if (token_is(name, scope.definitions[i].name)) {
            *value = checked(parser, name, defined(parser->parsing, i));
            return true;
        }
    const Binding *bound = binding_named(scope, name);
    if (bound)
        *value = bound->refusal ? MISTAKE(parser, name, "%.*s %s", SHOWN(name), bound->refusal)
                                : bound->value;
    return bound != NULL;
}

/* A name such as C_xy. */
static bool look_up_component(Parser *parser, Token name, Tensor *value)
{
    int letters = 0;
    while (letters < MIN(name.length, 2) && strchr("xyz", name.text[name.length - 1 - letters]))
        letters++;
    const Token whole = {TOKEN_NAME, name.text, .length = name.length - letters - 1};
    if (letters == 0 || whole.length < 1 || name.text[whole.length] != '_' ||
        !look_up(parser, whole, value))
        return false;
    int place = 0;
    bool exists = letters == value->rank;
    for (const char *letter = name.text + whole.length + 1; letters-- > 0; letter++) {
        exists &= *letter - 'x' < parser->tree->dimensions;
        place = place * parser->tree->dimensions + *letter - 'x';
    }
    *value =
        exists ? as_tensor(value->at[place])
               : MISTAKE(parser, name, "%.*s is %s in %d dimensions, and has no %.*s", SHOWN(whole),
                         rank_phrase(value->rank), parser->tree->dimensions, SHOWN(name));
    return true;
}

/* What stands between a pair of brackets. */
typedef struct {
    int count;
    Tensor at[3];
} List;

/* Unless it is -1, `fold` joins the items as they come. */
static List parse_list(Parser *parser, bool takes_commas, int fold)
{
    const Token opening = take(parser);
    List list = {0};
    if (++parser->nesting > MAX_NESTING)
        MISTAKE(parser, opening, "parentheses are nested more than %d deep", MAX_NESTING);
    do {
        const Tensor item = parse_choice(parser);
        if (fold >= 0 && list.count > 0)
            list.at[0] = apply(parser, opening, fold, list.at[0], item);
        else
            list.at[MIN(list.count, 2)] = item;
        list.count++;
    } while (takes_commas && accept(parser, ","));
    parser->nesting--;
    if (parser->token.kind == TOKEN_END)
        MISTAKE(parser, opening, "this %c is never closed", *opening.text);
    else if (!accept(parser, token_is(opening, "[") ? "]" : ")"))
        refuse_token(parser, parser->token, false);
    return list;
}

static Tensor parse_call(Parser *parser, Token name, int operation, const Function *function)
{
    const bool takes_many = !function && OPERATIONS[operation].syntax == OF_MANY;
    const List list = parse_list(parser, true, takes_many ? operation : -1);
    if (takes_many || parser->tree->has_fault)
        return list.at[0];
    const int wanted = function                                 ? function->argument_count
                       : OPERATIONS[operation].syntax == OF_ONE ? 1
                                                                : 2;
    if (list.count != wanted)
        return MISTAKE(parser, name, "%.*s takes %s, not %d", SHOWN(name),
                       wanted == 1 ? "one argument" : "two arguments", list.count);
    return function ? checked(parser, name, function->apply(parser->parsing, list.at))
                    : apply(parser, name, operation, list.at[0], list.at[1]);
}

static Tensor parse_name(Parser *parser, Token name)
{
    const Scope scope = parser->parsing->scope;
    const int operation = operation_named(name);
    const Function *function = function_named(scope, name);
    if (token_is(parser->token, "(") && (operation >= 0 || function))
        return parse_call(parser, name, operation, function);
    if (name.length == 1 && strchr(scope.variables, *name.text))
        return as_tensor(tree_add(
            parser->tree,
            (TreeNode){NODE_VARIABLE, .index = *name.text == 't' ? TIME : *name.text - 'x'}));
    for (int i = 0; scope.parameters && i < MAX_PARAMETERS && *scope.parameters[i].name; i++)
        if (token_is(name, scope.parameters[i].name))
            return as_tensor(tree_add(
                parser->tree, (TreeNode){NODE_PARAMETER, i, .value = scope.parameters[i].value}));
    Tensor value;
    if (look_up(parser, name, &value) || look_up_component(parser, name, &value))
        return value;
    return refuse_name(parser, name);
}

/* 2pi is one number, as in x/2pi, but a power takes only its π. */
static Tensor parse_number(Parser *parser, Token number)
{
    if (!number.has_pi || !accept(parser, "^"))
        return number_of(parser, number.has_pi ? number.number * PI : number.number);
    parser->parsing->differs_from_format_1 |= number.number != 1;
    const Tensor exponent = parse_operations(parser, POWER);
    const Tensor power = apply(parser, number, OP_POWER, number_of(parser, PI), exponent);
    return apply(parser, number, OP_TIMES, number_of(parser, number.number), power);
}

static Tensor parse_value(Parser *parser)
{
    const Token token = parser->token;
    if (token_is(token, "("))
        return parse_list(parser, false, -1).at[0];
    if (token_is(token, "[") && parser->parsing->scope.functions) {
        const List list = parse_list(parser, true, -1);
        return checked(parser, token, tensor_of_rows(parser->tree, list.at, list.count));
    }
    take(parser);
    if (token.kind == TOKEN_NAME)
        return parse_name(parser, token);
    if (token.kind == TOKEN_NUMBER)
        return parse_number(parser, token);
    if (!token_is(token, "-") && !token_is(token, "+"))
        return refuse_token(parser, token, true);
    const Tensor value = parse_operations(parser, POWER);
    return token_is(token, "+") ? value
                                : apply(parser, token, OP_TIMES, number_of(parser, -1), value);
}

/* a < b <= c and a == b == c are chains, but a < b == 0 compares a truth with 0. */
static bool are_chained(int first, int second)
{
    return (first >= OP_BELOW && first <= OP_DOWN_TO && second >= OP_BELOW &&
            second <= OP_DOWN_TO) ||
           (first == OP_EQUAL && second == OP_EQUAL);
}

/* Format 1 cut both to an int. */
static bool had_other_truth(const TreeNode *a, const TreeNode *b)
{
    bool differs = false;
    for (int i = 0; i < 2; i++) {
        const double size = fabs((i ? a : b)->value);
        differs |= size != 0 && !(size >= 1 && size < INT32_MAX);
    }
    return differs && !a->traits && !b->traits;
}

static Tensor parse_operations(Parser *parser, Syntax loosest)
{
    Parsing *parsing = parser->parsing;
    const TreeNode *nodes = parser->tree->nodes;
    if (++parsing->depth > MAX_TREE_DEPTH)
        MISTAKE(parser, parser->token, "written out, it is more than %d operations deep",
                MAX_TREE_DEPTH);
    Tensor value = parse_value(parser);
    Tensor right = {0};
    for (int previous = -1, next;
         parser->token.kind == TOKEN_SYMBOL && (next = operation_named(parser->token)) >= 0 &&
         OPERATIONS[next].syntax >= loosest;
         previous = next) {
        const Token symbol = take(parser);
        const Tensor middle = right;
        const bool is_chain = are_chained(previous, next);
        right = parse_operations(parser, MIN(OPERATIONS[next].syntax + 1, POWER));
        parsing->differs_from_format_1 |=
            is_chain || (OPERATIONS[next].syntax <= BOTH &&
                         had_other_truth(&nodes[value.at[0]], &nodes[right.at[0]]));
        const Tensor joined = apply(parser, symbol, next, is_chain ? middle : value, right);
        value = is_chain ? apply(parser, symbol, OP_BOTH, value, joined) : joined;
    }
    parsing->depth--;
    return value;
}

static Tensor parse_choice(Parser *parser)
{
    const Tensor condition = parse_operations(parser, EITHER);
    const Token mark = parser->token;
    if (!accept(parser, "?"))
        return condition;
    parser->parsing->depth++;
    const Tensor chosen = parse_choice(parser);
    if (parser->token.kind == TOKEN_END || token_is(parser->token, ")"))
        MISTAKE(parser, mark, "this ? has no : after it");
    else if (!accept(parser, ":"))
        refuse_token(parser, parser->token, false);
    const Tensor other = parse_choice(parser);
    parser->parsing->depth--;
    return checked(parser, mark, tensor_choice(parser->tree, condition, chosen, other));
}
// NOLINTEND(misc-no-recursion)

Status parse_formula(Parsing *parsing, const char *text, Tensor *value)
{
    *value = parse_text(parsing, text, NULL);
    return parsing->tree->has_fault ? BAD_INPUT : OK;
}

Status parse_definition(Parsing *parsing, int number, Tensor *value)
{
    *value = defined(parsing, number);
    return parsing->tree->has_fault ? BAD_INPUT : OK;
}

Status place_mistake(const Parsing *parsing)
{
    return FAIL(BAD_INPUT, "at position %d of \"%.200s%s\": %s", parsing->position, parsing->text,
                strlen(parsing->text) > 200 ? "..." : "", failure_message());
}
