#include "case/numbers.h"

#include "base/digits.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { NUMBER_SIZE = 128 };

static bool parse_span(const char *text, size_t length, double *value)
{
    char digits[NUMBER_SIZE] = "";
    if (length == 0 || length >= sizeof digits || strspn(text, "0123456789+-.eEdD") < length)
        return false;
    for (size_t i = 0; i < length; i++)
        digits[i] = text[i] == 'd' || text[i] == 'D' ? 'e' : text[i];
    char *end = NULL;
    errno = 0;
    *value = strtod(digits, &end) + 0.0; /* adding zero turns -0 into 0 */
    return !*end && errno == 0;
}

bool number_parse(const char *text, double *value)
{
    return parse_span(text, strlen(text), value);
}

bool length_parse(const char *text, double *value)
{
    const size_t digits = strspn(text, "0123456789+-.eEdD");
    const char *pi = text + digits + strspn(text + digits, " *");
    /* Both spellings take two bytes. */
    if (strncasecmp(pi, "pi", 2) != 0 && strncmp(pi, "π", 2) != 0)
        return number_parse(text, value);

    double factor = 1;
    double divisor = 1;
    const char *rest = pi + 2 + strspn(pi + 2, " ");
    if (pi == text + 1 && (*text == '-' || *text == '+'))
        factor = *text == '-' ? -1 : 1;
    else if (pi > text && !parse_span(text, digits, &factor))
        return false;
    if (*rest && (*rest != '/' || !number_parse(rest + 1 + strspn(rest + 1, " "), &divisor)))
        return false;
    *value = factor * PI / divisor;
    return isfinite(*value);
}

bool whole_parse(const char *text, int64_t *value)
{
    char *end = NULL;
    errno = 0;
    *value = strtoll(text, &end, 10);
    if (end > text && !*end)
        return errno == 0;
    double number = 0;
    if (!number_parse(text, &number) || number != floor(number) || fabs(number) > 0x1p53)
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
