#pragma once

#include <locale.h>

/* Gives this thread C's locale, and returns the one that it had. A new thread has the process's,
 * which may write 0,5. The GNU C library keeps one such object, so there is none to free. */
static inline locale_t use_c_locale(void)
{
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}
