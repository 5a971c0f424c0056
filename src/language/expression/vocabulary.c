#include "language/expression/vocabulary.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static double sign(double x)
{
    return x > 0 ? 1 : x < 0 ? -1 : x;
}

static double sech(double x)
{
    return 1 / cosh(x);
}

/* With the sign of the divisor, so that it is periodic through zero. */
static double modulo(double x, double period)
{
    return x - period * floor(x / period);
}

/* Unlike fmin and fmax, these keep a NaN. */
static double least(const double *values, int count)
{
    double result = values[0];
    for (int i = 1; i < count; i++)
        result = values[i] < result || isnan(values[i]) ? values[i] : result;
    return result;
}

static double most(const double *values, int count)
{
    double result = values[0];
    for (int i = 1; i < count; i++)
        result = values[i] > result || isnan(values[i]) ? values[i] : result;
    return result;
}

static const struct {
    const char *name;
    double (*of_one)(double);
    double (*of_two)(double, double);
    double (*of_many)(const double *, int);
} FUNCTIONS[] = {
    {"sin", .of_one = sin},     {"cos", .of_one = cos},     {"tan", .of_one = tan},
    {"asin", .of_one = asin},   {"acos", .of_one = acos},   {"atan", .of_one = atan},
    {"sinh", .of_one = sinh},   {"cosh", .of_one = cosh},   {"tanh", .of_one = tanh},
    {"asinh", .of_one = asinh}, {"acosh", .of_one = acosh}, {"atanh", .of_one = atanh},
    {"sech", .of_one = sech},   {"exp", .of_one = exp},     {"log", .of_one = log},
    {"ln", .of_one = log},      {"log10", .of_one = log10}, {"log2", .of_one = log2},
    {"sqrt", .of_one = sqrt},   {"abs", .of_one = fabs},    {"sign", .of_one = sign},
    {"floor", .of_one = floor}, {"ceil", .of_one = ceil},   {"rint", .of_one = rint},
    {"erf", .of_one = erf},     {"erfc", .of_one = erfc},   {"atan2", .of_two = atan2},
    {"pow", .of_two = pow},     {"hypot", .of_two = hypot}, {"mod", .of_two = modulo},
    {"min", .of_many = least},  {"max", .of_many = most},
};

bool is_function(const char *name)
{
    for (int i = 0; i < COUNT_OF(FUNCTIONS); i++)
        if (strcmp(name, FUNCTIONS[i].name) == 0)
            return true;
    return false;
}

size_t name_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return isdigit((unsigned char)*text) ? 0 : length;
}

/* Both spellings take two bytes. */
static bool starts_with_pi(const char *text)
{
    return (strncasecmp(text, "pi", 2) == 0 && name_length(text) == 2) ||
           strncmp(text, "π", 2) == 0;
}

size_t number_length(const char *text, double *value)
{
    size_t length = 0;
    *value = 1;
    if (isdigit((unsigned char)*text) || *text == '.') {
        char decimal[128]; /* strtod would read hexadecimal too, and not Fortran's 1d-3 */
        snprintf(decimal, sizeof decimal, "%.*s", (int)strspn(text, "0123456789.eEdD+-"), text);
        for (char *letter = decimal; (letter = strpbrk(letter, "dD"));)
            *letter = 'e';
        char *end = NULL;
        *value = strtod(decimal, &end);
        length = end - decimal;
    }
    const size_t gap = length > 0 ? strspn(text + length, " ") : 0;
    if (!starts_with_pi(text + length + gap))
        return length;
    *value *= PI;
    return length + gap + 2;
}

static muInt_t identify_number(const muChar_t *text, muInt_t *position, muFloat_t *value)
{
    const size_t length = number_length(text, value);
    *position += (muInt_t)length;
    return length > 0;
}

void define_vocabulary(muParserHandle_t parser)
{
    mupClearConst(parser);
    mupClearFun(parser);
    mupAddValIdent(parser, identify_number);
    for (int i = 0; i < COUNT_OF(FUNCTIONS); i++) {
        if (FUNCTIONS[i].of_one)
            mupDefineFun1(parser, FUNCTIONS[i].name, FUNCTIONS[i].of_one, true);
        else if (FUNCTIONS[i].of_two)
            mupDefineFun2(parser, FUNCTIONS[i].name, FUNCTIONS[i].of_two, true);
        else
            mupDefineMultFun(parser, FUNCTIONS[i].name, FUNCTIONS[i].of_many, true);
    }
}
