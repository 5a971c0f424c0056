/* How functions fail: a status, and one message that names the cause. */
#pragma once

#include "platform/base/common.h"

BEGIN_C

/* The values are the program's exit statuses. */
typedef enum { OK = 0, FAILED = 1, BAD_INPUT = 2, STOPPED = 3 } Status;

enum { MESSAGE_SIZE = 2048 };

/* Sets this thread's message. The arguments may include the current message, to add context. */
void set_failure_message(const char *format, ...) __attribute__((format(printf, 1, 2)));
const char *failure_message(void);
/* For a coroutine, which has MESSAGE_SIZE bytes of its own. NULL gives the thread's back. */
void keep_failures_in(char *message);

/* As in `return FAIL(BAD_INPUT, "%s: no such file", path);` */
#define FAIL(status, ...) (set_failure_message(__VA_ARGS__), (status))

/* Returns from the caller unless the call succeeds. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        const Status tried = (call);                                                               \
        if (tried != OK)                                                                           \
            return tried;                                                                          \
    } while (0)

/* The ending of a noun that follows a count, in a message. */
static inline const char *plural(int64_t count)
{
    return count == 1 ? "" : "s";
}

END_C
