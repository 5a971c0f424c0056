/* The values that are paths. */
#include "case/keys.h"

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

/* Made absolute, so that case.yaml runs from anywhere, and two spellings of a path are equal. */
static Status read_input_path(const Key *key, Node value, void *member)
{
    char scratch[PATH_SIZE];
    snprintf(scratch, sizeof scratch, "%s", value.document->file ? value.document->file : "");
    TRY(read_from(dirname(scratch), key, value, member));

    char name[PATH_SIZE];
    memcpy(name, member, sizeof name);
    memcpy(scratch, member, sizeof scratch);
    char *folder = realpath(dirname(scratch), NULL);
    const Status status = folder ? join(key, value, folder, basename(name), member) : OK;
    free(folder);
    return status;
}

static void write_path(const Key *key, const void *member, FILE *out)
{
    (void)key;
    fputc('"', out);
    for (const unsigned char *letter = member; *letter; letter++) {
        if (*letter < ' ' || *letter == 0x7f)
            fprintf(out, "\\x%02x", *letter);
        else
            fprintf(out, *letter == '"' || *letter == '\\' ? "\\%c" : "%c", *letter);
    }
    fputc('"', out);
}

const Type input_path_type = {"a path", read_input_path, write_path};
const Type output_path_type = {"a path", read_output_path, write_path};
