/* The values that are paths. */
#include "run/case/types.h"

#include "platform/base/files.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>

/* Leaves room in PATH_SIZE for a sweep's folder and the name of a file in it. */
enum { MAX_PATH_LENGTH = PATH_SIZE - 512 };

static Status join(const Key *key, Node value, const char *folder, const char *name, char *path)
{
    const char *slash = *folder && strcmp(folder, "/") != 0 ? "/" : "";
    if (snprintf(path, PATH_SIZE, "%s%s%s", folder, slash, name) > MAX_PATH_LENGTH)
        return REFUSE(value, "%s is longer than %d bytes", key->name, MAX_PATH_LENGTH);
    return OK;
}

/* A shell leaves the ~ in output.directory=~/runs alone, so it is expanded here. */
static Status read_from(const char *folder, const Key *key, Node value, char *path)
{
    const char *text = node_text(value);
    const char *home = getenv("HOME");
    if (node_is_empty(value) || !*text)
        return refuse_value(key, value);
    if (home && strncmp(text, "~/", 2) == 0)
        return join(key, value, home, text + 2, path);
    return join(key, value, *text == '/' ? "" : folder, text, path);
}

static Status read_output_path(const Key *key, Node value, void *member)
{
    return read_from("", key, value, member);
}

/* As realpath, but the folders at the end need not exist. */
static void resolve(const char *path, char resolved[PATH_SIZE])
{
    char head[PATH_SIZE];
    size_t length = snprintf(head, sizeof head, "%s", path);
    while (length > 0 && !realpath(head, resolved)) {
        const char *slash = strrchr(head, '/');
        length = slash ? (size_t)(slash - head) : 0;
        head[length] = 0;
    }
    if (length == 0 && (*path == '/' || !realpath(".", resolved)))
        *resolved = 0;
    const char *rest = path + length + strspn(path + length, "/");
    const size_t used = strlen(resolved);
    if (*rest)
        snprintf(resolved + used, PATH_SIZE - used, "%s%s", used == 1 ? "" : "/", rest);
}

/* Made absolute, so that case.yaml runs from anywhere, and two spellings of a path are equal. */
static Status read_input_path(const Key *key, Node value, void *member)
{
    char scratch[PATH_SIZE];
    snprintf(scratch, sizeof scratch, "%s", value.document->file ? value.document->file : "");
    TRY(read_from(dirname(scratch), key, value, member));

    char name[PATH_SIZE];
    char folder[PATH_SIZE];
    memcpy(name, member, sizeof name);
    memcpy(scratch, member, sizeof scratch);
    resolve(dirname(scratch), folder);
    return join(key, value, folder, basename(name), member);
}

/* The end of an absolute path, from the slash after the folders that it shares with `place`. */
static const char *part_below(const char *path, const char *place)
{
    char folder[PATH_SIZE];
    resolve(place, folder);
    const char *part = path;
    for (size_t i = 0; path[i]; i++) {
        if (path[i] == '/' && (folder[i] == '/' || !folder[i]))
            part = path + i;
        if (path[i] != folder[i])
            break;
    }
    return part;
}

static bool ends_with(const char *text, const char *end)
{
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

bool input_has_moved(const char *was, const char *is, const char *directory)
{
    if (!*was || *is != '/' || file_exists(was))
        return false;
    if (!file_exists(is))
        return ends_with(was, strrchr(is, '/'));
    return ends_with(was, part_below(is, directory)) || ends_with(was, part_below(is, "."));
}

static void write_path(const Key *key, const void *member, FILE *out)
{
    (void)key;
    text_print(member, out);
}

const Type input_path_type = {"a path", .read = read_input_path, .write = write_path,
                              .is_text = true};
const Type output_path_type = {"a path", .read = read_output_path, .write = write_path,
                               .is_text = true};
