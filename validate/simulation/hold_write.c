/* Preloaded, it holds back the writes and syncs that other threads make to a file whose path has
 * HOLD_PATH in it, until this launch has written HOLD_ROWS rows of the series. Then HOLD_THEN says
 * what happens: `kill`, `full` for a write that fails, `lost` for a sync that fails, or nothing.
 * It leaves alone the ranks that do not keep the series. */
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A journal's header starts with a write of eight bytes, and each row ends with one. */
static _Atomic long rows = -1;

static bool is_named(int file, const char *part)
{
    char link[64];
    char path[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    return part && readlink(link, path, sizeof path - 1) > 0 && strstr(path, part);
}

static bool fails(int file, const char *how)
{
    const char *wanted = getenv("HOLD_ROWS");
    const char *then = getenv("HOLD_THEN");
    if (!wanted || !then || gettid() == getpid() || rows < 0 ||
        !is_named(file, getenv("HOLD_PATH")))
        return false;
    while (rows < strtol(wanted, NULL, 10))
        usleep(1000);
    if (strcmp(then, "kill") == 0)
        raise(SIGKILL);
    errno = ENOSPC;
    return strcmp(then, how) == 0;
}

ssize_t pwrite(int fd, const void *buf, size_t n, off_t offset)
{
    rows += n == sizeof(double) && is_named(fd, "series.rows");
    return fails(fd, "full") ? -1 : syscall(SYS_pwrite64, fd, buf, n, offset);
}

int fsync(int fd)
{
    return fails(fd, "lost") ? -1 : (int)syscall(SYS_fsync, fd);
}
