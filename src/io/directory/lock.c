#include "io/directory/lock.h"

#include "platform/base/clock.h"
#include "platform/base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* Ranks outlive a killed mpirun by about a second. */
static const double PATIENCE_SECONDS = 2;

static FilePath lock_path(const char *directory)
{
    return file_path("%s/.whorl.lock", directory);
}

/* An owner removes the file as it leaves, and a lock on a removed file is worth nothing. */
static bool still_named(int file, const char *path)
{
    struct stat held;
    struct stat named;
    return fstat(file, &held) == 0 && stat(path, &named) == 0 && held.st_ino == named.st_ino;
}

/* GPFS shows an fcntl lock to other hosts, but not a flock. */
static bool is_held_by_another(int file)
{
    return fcntl(file, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK}) != 0 &&
           (errno == EAGAIN || errno == EACCES);
}

Status lock_take(const char *directory, int *lock)
{
    const FilePath path = lock_path(directory);
    const double deadline = clock_seconds() + PATIENCE_SECONDS;
    while (clock_seconds() < deadline) {
        const int file = open(path.text, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        if (file < 0)
            return cannot_write(directory);
        if (!is_held_by_another(file) && still_named(file, path.text)) {
            *lock = file;
            return OK;
        }
        close(file);
        nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
    }
    return FAIL(BAD_INPUT, "%s is locked: another run is writing there", directory);
}

void lock_release(const char *directory, int lock)
{
    unlink(lock_path(directory).text);
    close(lock);
}
