/* Functions that take turns on one thread, each with a stack and a failure message of its own. */
#pragma once

#include "platform/base/status.h"

typedef struct Coroutine Coroutine;

/* It begins when it is first resumed, and `run` must never return. */
Status coroutine_create(void (*run)(void *context), void *context, Coroutine **created);
void coroutine_destroy(Coroutine *coroutine); /* takes NULL */

/* Runs it until it yields. */
void coroutine_resume(Coroutine *coroutine);
/* From within it. */
void coroutine_yield(Coroutine *coroutine);
