#include "platform/base/log.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

char *kept_warnings(void)
{
    static _Thread_local char warnings[WARNINGS_SIZE];
    return warnings;
}

void forget_warnings(void)
{
    *kept_warnings() = '\0';
}

static void keep_if_warning(const char *label, const char *line)
{
    static const char MARK[] = "warning: ";
    const size_t used = strlen(kept_warnings());
    if (strncmp(line, MARK, strlen(MARK)) == 0)
        snprintf(kept_warnings() + used, WARNINGS_SIZE - used, "%s%s%s\n", label ? label : "",
                 label ? ": " : "", line + strlen(MARK));
}

void log_line(Log log, const char *format, ...)
{
    char line[WARNINGS_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    keep_if_warning(log.label, line);
    if (!log.prints)
        return;
    printf("%s%s%s\n", log.label ? log.label : "", log.label ? ": " : "", line);
    fflush(stdout);
}
