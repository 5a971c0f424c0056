#include "platform/jit/cache.h"

#include "platform/base/random.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Raise it when compiler.c compiles a program in another way. */
enum { CACHE_VERSION = 1 };

enum { LARGEST_BINARY = 64 << 20 };

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

FilePath cache_directory(void)
{
    if (variable("WHORL_CACHE"))
        return file_path("%s", variable("WHORL_CACHE"));
    if (variable("XDG_CACHE_HOME"))
        return file_path("%s/whorl", variable("XDG_CACHE_HOME"));
    return variable("HOME") ? file_path("%s/.cache/whorl", variable("HOME")) : (FilePath){0};
}

static uint64_t hash_bytes(uint64_t hash, const char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = scramble(hash + (unsigned char)bytes[i]);
    return random_key(hash, (int64_t)size);
}

uint64_t cache_key(const Program *program, int architecture)
{
    uint64_t key = random_key(random_key(CACHE_VERSION, compiler_version()), architecture);
    for (int i = 0; i < program->sources->count; i++)
        key = hash_bytes(key, program->sources->texts[i], strlen(program->sources->texts[i]));
    return random_key(key, (int64_t)program_key(program));
}

static FilePath cache_file(uint64_t key)
{
    return file_path("%s/%016" PRIx64 ".kernel", cache_directory().text, key);
}

/* A file is a binary, and then a checksum of that and its key. */
bool cache_read(uint64_t key, Binary *binary)
{
    *binary = (Binary){0};
    const int file =
        *cache_directory().text ? open(cache_file(key).text, O_RDONLY | O_NONBLOCK) : -1;
    if (file < 0)
        return false;
    struct stat facts;
    uint64_t checksum = 0;
    if (fstat(file, &facts) == 0 && facts.st_size > (off_t)sizeof checksum &&
        facts.st_size <= LARGEST_BINARY) {
        binary->size = facts.st_size - sizeof checksum;
        binary->bytes = malloc(binary->size);
    }
    const bool is_whole = binary->bytes &&
                          read(file, binary->bytes, binary->size) == (ssize_t)binary->size &&
                          read(file, &checksum, sizeof checksum) == sizeof checksum &&
                          checksum == hash_bytes(key, binary->bytes, binary->size);
    close(file);
    if (!is_whole) {
        free(binary->bytes);
        *binary = (Binary){0};
    }
    return is_whole;
}

Status cache_write(uint64_t key, const Binary *binary)
{
    if (!*cache_directory().text)
        return FAIL(FAILED, "there is no folder for the cache: set WHORL_CACHE");
    TRY(make_directories(cache_directory().text));
    const FilePath path = cache_file(key);
    FilePath partial = file_path("%s.XXXXXX", path.text);
    const int file = mkstemp(partial.text);
    if (file < 0)
        return cannot_write(path.text);
    const uint64_t checksum = hash_bytes(key, binary->bytes, binary->size);
    fchmod(file, 0644); /* a group may share the cache */
    const bool written = write(file, binary->bytes, binary->size) == (ssize_t)binary->size &&
                         write(file, &checksum, sizeof checksum) == sizeof checksum;
    if (close(file) == 0 && written && rename(partial.text, path.text) == 0)
        return OK;
    const Status status = cannot_write(path.text);
    unlink(partial.text);
    return status;
}
