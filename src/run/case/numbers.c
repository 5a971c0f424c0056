#include "run/case/numbers.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { NUMBER_SIZE = 128 };

/* A number, or a multiple of π, in the first `length` bytes. */
static bool parse_term(const char *text, size_t length, double *value)
{
    char term[NUMBER_SIZE];
    while (length > 0 && text[length - 1] == ' ')
        length--;
    if (snprintf(term, sizeof term, "%.*s", (int)length, text) >= NUMBER_SIZE)
        return false;
    /* Both spellings take two bytes. */
    char *pi = term + MAX(length, 2) - 2;
    if (strcasecmp(pi, "pi") != 0 && strcmp(pi, "π") != 0)
        return number_parse(term, value);
    while (pi > term + 1 && (pi[-1] == ' ' || pi[-1] == '*'))
        pi--;
    *pi = '\0';
    if (!strpbrk(term, "0123456789"))
        memcpy(pi, "1", sizeof "1");
    const bool parsed = number_parse(term, value);
    *value *= PI;
    return parsed;
}

bool quotient_parse(const char *text, double *value)
{
    const size_t length = strcspn(text, "/");
    const char *rest = text + length + (text[length] ? 1 + strspn(text + length + 1, " ") : 0);
    double divisor = 1;
    /* 1/2pi could be either of two numbers. */
    if (!parse_term(text, length, value) || (text[length] && !number_parse(rest, &divisor)))
        return false;
    *value /= divisor;
    return *value == 0 || isnormal(*value);
}

bool whole_parse(const char *text, int64_t *value)
{
    char *end = NULL;
    errno = 0;
    *value = strtoll(text, &end, 10);
    if (end > text && !*end)
        return errno == 0;
    double number = 0;
    if (!quotient_parse(text, &number) || number != floor(number) || fabs(number) > 0x1p53)
        return false;
    *value = (int64_t)number;
    return true;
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
