#include "platform/base/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char own_message[MESSAGE_SIZE];
static _Thread_local char *other_message;

void keep_failures_in(char *message)
{
    other_message = message;
}

void set_failure_message(const char *format, ...)
{
    char text[MESSAGE_SIZE] = "";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    memcpy(other_message ? other_message : own_message, text, sizeof text);
}

const char *failure_message(void)
{
    return other_message ? other_message : own_message;
}
