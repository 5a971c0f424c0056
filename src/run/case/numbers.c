#include "run/case/numbers.h"

#include "language/expression/parser.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { NUMBER_SIZE = 128 };

void formula_tidy(const char *text, char line[MAX_FORMULA_LENGTH + 2])
{
    const char *end = text + strlen(text);
    while (end > text && isspace((unsigned char)end[-1]))
        end--;
    int length = 0;
    while (text < end && length <= MAX_FORMULA_LENGTH) {
        const bool is_minus = strncmp(text, "−", strlen("−")) == 0;
        const bool is_hard_space = strncmp(text, "\u00a0", strlen("\u00a0")) == 0;
        const bool is_space = is_hard_space || isspace((unsigned char)*text);
        line[length++] = (char)(is_minus ? '-' : is_space ? ' ' : *text);
        text += is_minus ? strlen("−") : is_hard_space ? strlen("\u00a0") : 1;
    }
    line[length] = 0;
}

Status number_evaluate(const char *text, const Parameter *parameters, double *value)
{
    char line[MAX_FORMULA_LENGTH + 2];
    formula_tidy(text, line);
    Tree tree;
    Parsing parsing = {&tree, .scope = {"", .parameters = parameters}};
    Tensor parsed;
    *value = 0;
    TRY(tree_open(&tree, 3));
    const Status status = parse_formula(&parsing, line, &parsed);
    *value = tree.nodes[parsed.at[0]].value + 0.0; /* never -0 */
    tree_close(&tree);
    if (status != OK)
        return FAIL(status, "at position %d, %s", parsing.position, failure_message());
    if (*value == 0 || isnormal(*value))
        return OK;
    return FAIL(BAD_INPUT, "it is %s", isfinite(*value) ? "too near zero" : "not finite");
}

Status whole_evaluate(const char *text, const Parameter *parameters, int64_t *value)
{
    char *end = NULL;
    errno = 0;
    *value = strtoll(text, &end, 10);
    if (end > text && !*end && errno == 0)
        return OK;
    double number = 0;
    TRY(number_evaluate(text, parameters, &number));
    if (number != floor(number) || fabs(number) > 0x1p53)
        return FAIL(BAD_INPUT, "it is %.*g", exact_digits(number), number);
    *value = (int64_t)number;
    return OK;
}

bool quotient_parse(const char *text, double *value)
{
    return number_evaluate(text, NULL, value) == OK;
}

bool whole_parse(const char *text, int64_t *value)
{
    return whole_evaluate(text, NULL, value) == OK;
}

void number_print(double value, FILE *out)
{
    char text[NUMBER_SIZE];
    snprintf(text, sizeof text, "%.*g", exact_digits(value), value);
    /* To YAML 1.1, and so to PyYAML, 1e-05 is text and 1.0e-05 a number. */
    const int mantissa = (int)strcspn(text, "e");
    const bool needs_point = text[mantissa] && !strchr(text, '.');
    fprintf(out, "%.*s%s%s", mantissa, text, needs_point ? ".0" : "", text + mantissa);
}

void length_print(double value, FILE *out)
{
    const double factor = round(value / PI * 1000) / 1000;
    const bool multiple = factor < 1e6 && factor * PI == value;
    number_print(multiple ? factor : value, out);
    if (multiple)
        fputs("pi", out);
}

void list_print(const double *values, int count, void (*print)(double, FILE *), FILE *out)
{
    for (int i = 0; i < count; i++) {
        fputs(i == 0 ? "[" : ", ", out);
        print(values[i], out);
    }
    fputs("]", out);
}
