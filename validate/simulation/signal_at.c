/* Preloaded, it sends the program the signal SIGNAL_NUMBER, by default SIGKILL, just before the Nth
 * time that it renames, links or removes a file in SIGNAL_FOLDER, where N is SIGNAL_AT. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void before_change(const char *path)
{
    static long changes;
    const char *folder = getenv("SIGNAL_FOLDER");
    const char *at = getenv("SIGNAL_AT");
    const char *number = getenv("SIGNAL_NUMBER");
    if (folder && at && strncmp(path, folder, strlen(folder)) == 0 &&
        ++changes == strtol(at, NULL, 10))
        raise(number ? (int)strtol(number, NULL, 10) : SIGKILL);
}

int rename(const char *old, const char *new)
{
    before_change(new);
    return renameat(AT_FDCWD, old, AT_FDCWD, new);
}

int link(const char *from, const char *to)
{
    before_change(to);
    return linkat(AT_FDCWD, from, AT_FDCWD, to, 0);
}

int unlink(const char *name)
{
    before_change(name);
    return unlinkat(AT_FDCWD, name, 0);
}
