/* Preloaded, it makes each save of statistics.h5 outlast timed_barrier's patience. */
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

int rename(const char *old, const char *new)
{
    const char *name = strrchr(new, '/');
    if (name && strcmp(name, "/statistics.h5") == 0)
        sleep(15);
    return renameat(AT_FDCWD, old, AT_FDCWD, new);
}
