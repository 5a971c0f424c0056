/* Preloaded, it deletes the file VANISH_PATH just before the program's Nth use of that path, where
 * N is VANISH_AT. Only uses that would find the file count. */
#include <dlfcn.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void before_use(const char *path)
{
    static long uses;
    const char *chosen = getenv("VANISH_PATH");
    const char *at = getenv("VANISH_AT");
    if (!chosen || !at || strcmp(path, chosen) != 0 || faccessat(AT_FDCWD, path, F_OK, 0) != 0)
        return;
    if (++uses == strtol(at, NULL, 10) && unlink(path) == 0)
        fputs("vanished\n", stderr);
}

int open(const char *file, int oflag, ...)
{
    va_list arguments;
    va_start(arguments, oflag);
    const mode_t mode = oflag & O_CREAT ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    before_use(file);
    return openat(AT_FDCWD, file, oflag, mode);
}

FILE *fopen(const char *filename, const char *modes)
{
    FILE *(*next)(const char *, const char *) = NULL;
    *(void **)&next = dlsym(RTLD_NEXT, "fopen");
    before_use(filename);
    return next(filename, modes);
}

int stat(const char *file, struct stat *buf)
{
    before_use(file);
    return fstatat(AT_FDCWD, file, buf, 0);
}

int access(const char *name, int type)
{
    before_use(name);
    return faccessat(AT_FDCWD, name, type, 0);
}

int rename(const char *old, const char *new)
{
    before_use(old);
    before_use(new);
    return renameat(AT_FDCWD, old, AT_FDCWD, new);
}
