#include "platform/base/digits.h"

#include <errno.h>
#include <math.h>
#include <string.h>

bool number_parse(const char *text, double *value)
{
    static const char MINUS[] = "−";
    char digits[128] = "";
    size_t length = 0;
    for (; *text && length + 1 < sizeof digits; length++) {
        const bool is_minus = strncmp(text, MINUS, strlen(MINUS)) == 0;
        digits[length] = (char)(is_minus ? '-' : strchr("dD", *text) ? 'e' : *text);
        text += is_minus ? strlen(MINUS) : 1;
    }
    if (*text || length == 0 || strspn(digits, "0123456789+-.eE") < length)
        return false;
    char *end = NULL;
    errno = 0;
    *value = strtod(digits, &end) + 0.0; /* adding zero turns -0 into 0 */
    return !*end && (errno == 0 || fpclassify(*value) == FP_SUBNORMAL);
}
