#include "base/ranks.h"
#include "run/run.h"

#include <stdarg.h>
#include <stdio.h>

void run_say(const Run *run, const char *format, ...)
{
    if (run->quiet || rank_of(run->comm) != 0)
        return;
    if (run->label)
        printf("%s: ", run->label);
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    putchar('\n');
    fflush(stdout);
}
