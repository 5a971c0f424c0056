#include "platform/base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

FilePath file_path(const char *format, ...)
{
    FilePath path;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path.text, sizeof path.text, format, arguments);
    va_end(arguments);
    return path;
}

FilePath path_in(const char *directory, const char *name)
{
    return file_path("%s/%s", directory, name);
}

FilePath parent_path(const char *path)
{
    FilePath copy = file_path("%s", path);
    return file_path("%s", dirname(copy.text));
}

#define PARTIAL_MARK ".whorl-"
#define PARTIAL_SUFFIX ".part"
enum { PARTIAL_DIGITS = 16 };

FilePath partial_path(const char *path)
{
    uint64_t token = 0;
    while (getrandom(&token, sizeof token, 0) < 0 && errno == EINTR)
        continue;
    return file_path("%s" PARTIAL_MARK "%0*" PRIx64 PARTIAL_SUFFIX, path, PARTIAL_DIGITS, token);
}

bool is_partial_name(const char *name)
{
    const char *mark = strstr(name, PARTIAL_MARK);
    const char *token = mark ? mark + strlen(PARTIAL_MARK) : "";
    return strspn(token, "0123456789abcdef") == PARTIAL_DIGITS &&
           strncmp(token + PARTIAL_DIGITS, PARTIAL_SUFFIX, strlen(PARTIAL_SUFFIX)) == 0;
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

Status cannot_write(const char *path)
{
    return FAIL(FAILED, "cannot write %s: %s", path, strerror(errno));
}

Status make_directories(const char *path)
{
    FilePath start = file_path("%s/", path);
    for (char *slash = start.text; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (!file_exists(start.text) && mkdir(start.text, 0777) != 0 && errno != EEXIST)
            return cannot_write(path);
        *slash = '/';
    }
    return OK;
}

Status remove_file(const char *path)
{
    if (unlink(path) != 0 && errno != ENOENT)
        return FAIL(FAILED, "cannot remove %s: %s", path, strerror(errno));
    return OK;
}

Status sync_file(const char *path)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return cannot_write(path);
    /* EINVAL: this file system has nothing to sync. */
    const Status status = fsync(file) == 0 || errno == EINVAL ? OK : cannot_write(path);
    close(file);
    return status;
}

Status publish_file(const char *partial, const char *path)
{
    return rename(partial, path) == 0 ? sync_file(parent_path(path).text) : cannot_write(path);
}

FileName file_name(const char *path)
{
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    FileName parts = {.extension = strrchr(name, '.') ? strrchr(name, '.') : name + strlen(name)};
    snprintf(parts.stem, sizeof parts.stem, "%.*s", (int)(parts.extension - name), name);
    return parts;
}

static FilePath before_extension(const char *path, const char *addition)
{
    const char *extension = file_name(path).extension;
    return file_path("%.*s%s%s", (int)(extension - path), path, addition, extension);
}

FilePath edited_path(const char *path)
{
    return before_extension(path, ".edited");
}

/* With a second link, a kill cannot come at a moment when `path` names no file. */
Status keep_file(const char *path, FilePath *kept)
{
    const FilePath wanted = *kept;
    TRY(make_directories(parent_path(wanted.text).text));
    for (int number = 2; lstat(kept->text, &(struct stat){0}) == 0; number++)
        *kept = before_extension(wanted.text, file_path("-%d", number).text);
    if (link(path, kept->text) == 0 || rename(path, kept->text) == 0)
        return OK;
    if (errno != ENOENT)
        return cannot_write(kept->text);
    *kept->text = '\0';
    return OK;
}

Status move_file(const char *path, FilePath *kept)
{
    TRY(keep_file(path, kept));
    return remove_file(path);
}

bool read_at(int file, void *bytes, size_t size, int64_t offset)
{
    for (size_t done = 0; done < size;) {
        errno = ENODATA; /* at the file's end */
        const ssize_t more = pread(file, (char *)bytes + done, size - done, offset + (off_t)done);
        if (more <= 0 && errno != EINTR)
            return false;
        done += MAX(more, 0);
    }
    return true;
}

bool write_at(int file, const void *bytes, size_t size, int64_t offset)
{
    for (size_t done = 0; done < size;) {
        const ssize_t more =
            pwrite(file, (const char *)bytes + done, size - done, offset + (off_t)done);
        if (more < 0 && errno != EINTR)
            return false;
        done += MAX(more, 0);
    }
    return true;
}

Status save_text(const char *path, const char *text)
{
    const FilePath partial = partial_path(path);
    FILE *file = fopen(partial.text, "w");
    if (!file)
        return cannot_write(path);
    Status status = fputs(text, file) >= 0 && fflush(file) == 0 ? OK : cannot_write(path);
    if (fclose(file) != 0)
        status = cannot_write(path);
    if (status == OK)
        status = sync_file(partial.text);
    if (status == OK)
        status = publish_file(partial.text, path);
    if (status != OK)
        unlink(partial.text);
    return status;
}

Status append_line(const char *path, const char *line)
{
    FILE *file = fopen(path, "ae");
    if (!file)
        return cannot_write(path);
    const bool printed = fprintf(file, "%s\n", line) > 0;
    return fclose(file) == 0 && printed ? OK : cannot_write(path);
}

Status reserve_space(const char *path, int64_t bytes)
{
    const int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (file < 0)
        return cannot_write(path);
    /* posix_fallocate would write to every block where this is not supported. */
    const bool refused =
        fallocate(file, 0, 0, bytes) != 0 && (errno == ENOSPC || errno == EDQUOT || errno == EFBIG);
    const Status status = refused ? cannot_write(path) : OK;
    close(file);
    return status;
}

bool find_line(const char *path, const char *start, char *rest, size_t size)
{
    FILE *file = fopen(path, "r");
    if (!file)
        return false;
    char line[LINE_MAX];
    bool found = false;
    while (!found && fgets(line, sizeof line, file))
        found = strncmp(line, start, strlen(start)) == 0;
    fclose(file);
    if (found)
        snprintf(rest, size, "%s", line + strlen(start));
    return found;
}
