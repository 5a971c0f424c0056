/* Preloaded, it makes each save of statistics.h5 outlast timed_barrier's patience. */
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

int rename(const char *from, const char *to)
{
    const char *name = strrchr(to, '/');
    if (name && strcmp(name, "/statistics.h5") == 0)
        sleep(15);
    return renameat(AT_FDCWD, from, AT_FDCWD, to);
}
