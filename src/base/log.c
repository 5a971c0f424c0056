#include "base/log.h"

#include <stdarg.h>
#include <stdio.h>

void log_line(Log log, const char *format, ...)
{
    if (!log.prints)
        return;
    if (log.label)
        printf("%s: ", log.label);
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    putchar('\n');
    fflush(stdout);
}
