#include "language/expression/expression.h"

#include "language/expression/vocabulary.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define NAME_CHARACTERS "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

struct Expression {
    muParserHandle_t parser;
    int variable_count;
    double variables[3];
    double truth[2];
};

/* A name, a number, an operator of two characters, or one character of UTF-8. */
static size_t token_length(const char *text)
{
    double value = 0;
    size_t length = MAX(name_length(text), number_length(text, &value));
    if (length > 0)
        return length;
    if ((strchr("<>=!", text[0]) && text[1] == '=') || (strchr("&|*", text[0]) && text[1] == *text))
        return 2;
    for (length = 1; (text[length] & 0xc0) == 0x80;)
        length++;
    return length;
}

/* Puts the position, in characters from 1, before the current message. */
static Status refuse_at(const char *text, const char *fault)
{
    int position = 1;
    for (const char *byte = text; byte < fault; byte++)
        position += (*byte & 0xc0) != 0x80;
    return FAIL(BAD_INPUT, "at position %d of \"%.200s%s\": %s", position, text,
                strlen(text) > 200 ? "..." : "", failure_message());
}

static Status check_known(const char *name, const char *next, Scope scope)
{
    const bool is_called = next[strspn(next, " ")] == '(';
    if (is_function(name))
        return is_called ? OK : FAIL(BAD_INPUT, "%s needs its argument in parentheses", name);
    bool known = strcasecmp(name, "pi") == 0 || (!name[1] && strchr(scope.variables, *name));
    for (int i = 0; i < MAX_PARAMETERS; i++)
        known |= strcmp(name, scope.parameters[i].name) == 0;
    if (known)
        return OK;
    if (is_called)
        return FAIL(BAD_INPUT, "unknown function %s", name);
    set_failure_message("unknown name %s; this formula may use ", name);
    for (const char *variable = scope.variables; *variable; variable++)
        set_failure_message("%s%c, ", failure_message(), *variable);
    return FAIL(BAD_INPUT, "%spi and the names under `parameters`", failure_message());
}

static Status check_symbol(const char *token, int depth, bool in_call)
{
    if (strcmp(token, "=") == 0)
        return FAIL(BAD_INPUT, "a formula cannot assign with =; a comparison is ==");
    if (strcmp(token, "**") == 0)
        return FAIL(BAD_INPUT, "a power is written with ^, not **");
    if (*token == ',' && !in_call)
        return FAIL(BAD_INPUT, "a comma outside a function; a number takes a decimal point");
    if (depth > MAX_NESTING)
        return FAIL(BAD_INPUT, "parentheses are nested more than %d deep", MAX_NESTING);
    if (depth < 0)
        return FAIL(BAD_INPUT, "this ) has no ( before it");
    return strchr("+-*/^(),<>=!&|?: ", *token) ? OK
                                               : FAIL(BAD_INPUT, "unexpected character %s", token);
}

/* Refuses what muParser would take but should not, and words common mistakes more plainly. */
static Status check_tokens(const char *text, Scope scope)
{
    const char *opened[MAX_NESTING + 1];
    bool is_call[MAX_NESTING + 1];
    int depth = 0;
    bool follows_function = false;
    bool follows_value = false;
    for (const char *at = text; *at; at += token_length(at)) {
        char token[2 * ITEM_NAME_SIZE];
        double value = 0;
        snprintf(token, sizeof token, "%.*s", (int)token_length(at), at);
        const bool is_name = name_length(at) > 0;
        const bool is_value = is_name || number_length(at, &value) > 0;
        if (*at == '(') {
            is_call[depth] = follows_function;
            opened[depth++] = at;
        }
        depth -= *at == ')';
        Status status = is_name    ? check_known(token, at + token_length(at), scope)
                        : is_value ? OK
                                   : check_symbol(token, depth, depth > 0 && is_call[depth - 1]);
        if (status == OK && follows_value && (is_value || *at == '('))
            status = FAIL(BAD_INPUT, "an operator, such as *, is missing before %s", token);
        if (status != OK)
            return refuse_at(text, at);
        if (*at == ' ')
            continue;
        follows_function = is_function(token);
        follows_value = *at == ')' || (is_value && !follows_function);
    }
    if (depth == 0)
        return OK;
    set_failure_message("this ( is never closed");
    return refuse_at(text, opened[depth - 1]);
}

static bool is_comparison(const char *token)
{
    return *token && (strchr("<>", *token) || (strchr("=!", *token) && token[1] == '='));
}

Status expression_check_precedence(const char *text)
{
    bool has_compared[MAX_NESTING + 1] = {false};
    int depth = 0;
    for (const char *at = text; *at; at += token_length(at)) {
        const char *end = at + token_length(at);
        depth += (*at == '(') - (*at == ')');
        if (is_comparison(at) && has_compared[depth]) {
            set_failure_message("comparisons cannot be chained; write 1 < y && y < 4");
            return refuse_at(text, at);
        }
        has_compared[depth] = is_comparison(at) || (has_compared[depth] && !strchr("(&|?:,", *at));
        if (strchr("0123456789.", *at) && !strchr("0123456789.", end[-1]) &&
            end[strspn(end, " ")] == '^') {
            set_failure_message("this power is ambiguous; write 4*pi^2 or (4*pi)^2");
            return refuse_at(text, at);
        }
    }
    return OK;
}

/* muParser takes no space between a function and its parenthesis, so those change places. */
static void close_gaps(char *text)
{
    for (char *gap = text; (gap = strstr(gap, " (")); gap = text) {
        gap[0] = '(';
        gap[1] = ' ';
    }
}

/* muParser folds && and || of two constants as integers, so that 0.5 is false. A variable between
 * them prevents that. */
static void keep_from_folding(Expression *formula, const char *text)
{
    char line[4 * MAX_FORMULA_LENGTH];
    size_t length = 0;
    for (const char *at = text; *at; at += token_length(at))
        length += snprintf(line + length, sizeof line - length, "%s%.*s",
                           *at == '&'   ? "&&@1"
                           : *at == '|' ? "||@0"
                                        : "",
                           (int)token_length(at), at);
    formula->truth[true] = 1;
    mupDefineNameChars(formula->parser, NAME_CHARACTERS "@");
    mupDefineVar(formula->parser, "@0", &formula->truth[false]);
    mupDefineVar(formula->parser, "@1", &formula->truth[true]);
    mupSetExpr(formula->parser, line);
}

/* muParser's message has a position of its own, counted from 0, and a full stop. */
static Status refuse_as_parser(muParserHandle_t parser, const char *text)
{
    const char *cause = mupGetErrorMsg(parser);
    size_t length = strlen(cause);
    static const char *const ENDINGS[] = {".", " at position", " at expression pos", " found at",
                                          " (position"};
    for (int i = 0; i < COUNT_OF(ENDINGS); i++) {
        const char *ending = strstr(cause, ENDINGS[i]);
        if (ending && (i > 0 || !ending[1]))
            length = MIN(length, (size_t)(ending - cause));
    }
    set_failure_message("%c%.*s", *cause | 0x20, (int)length - 1, cause + 1);
    const size_t position = mupGetErrorPos(parser); /* -1, where it has none, is the end */
    return refuse_at(text, text + MIN(position, strlen(text)));
}

static Status compile(const char *text, Scope scope, Expression *formula)
{
    if (strlen(text) > MAX_FORMULA_LENGTH)
        return FAIL(BAD_INPUT, "at position %d: the formula is too long", MAX_FORMULA_LENGTH + 1);
    char line[MAX_FORMULA_LENGTH + 1];
    snprintf(line, sizeof line, "%s", text);
    TRY(check_tokens(line, scope));
    close_gaps(line);

    muParserHandle_t parser = formula->parser;
    define_vocabulary(parser);
    for (int i = 0; i < formula->variable_count; i++)
        mupDefineVar(parser, (char[]){scope.variables[i], 0}, &formula->variables[i]);
    for (int i = 0; i < MAX_PARAMETERS && *scope.parameters[i].name; i++)
        mupDefineConst(parser, scope.parameters[i].name, scope.parameters[i].value);
    mupSetExpr(parser, line);
    mupEval(parser);
    if (mupError(parser))
        return refuse_as_parser(parser, text);
    keep_from_folding(formula, line);
    return OK;
}

Status expression_create(const char *text, Scope scope, Expression **created)
{
    Expression *formula = *created = malloc(sizeof *formula);
    if (!formula)
        return FAIL(FAILED, "out of host memory for a formula");
    *formula = (Expression){.parser = mupCreate(muBASETYPE_FLOAT),
                            .variable_count = (int)strlen(scope.variables)};
    const Status status = compile(text, scope, formula);
    if (status != OK) {
        expression_destroy(formula);
        *created = NULL;
    }
    return status;
}

void expression_destroy(Expression *formula)
{
    if (formula)
        mupRelease(formula->parser);
    free(formula);
}

double expression_at(Expression *formula, const double *values)
{
    for (int i = 0; i < formula->variable_count; i++)
        formula->variables[i] = values[i];
    return mupEval(formula->parser);
}

bool expression_mentions(const char *text, const char *name)
{
    for (const char *at = text; *at; at += token_length(at))
        if (name_length(at) == strlen(name) && strncmp(at, name, strlen(name)) == 0)
            return true;
    return false;
}

Status expression_check_name(const char *name)
{
    if (name_length(name) == 0 || name[name_length(name)])
        return FAIL(BAD_INPUT, "a name takes letters, digits and _, and no digit first");
    if (is_function(name) || strcasecmp(name, "pi") == 0 || (!name[1] && strchr("xyzt", *name)))
        return FAIL(BAD_INPUT, "%s already has a meaning in formulas", name);
    return OK;
}
