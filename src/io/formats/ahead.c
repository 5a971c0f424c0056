#include "io/formats/ahead.h"

#include "platform/base/digits.h"

#include <dirent.h>
#include <string.h>
#include <unistd.h>

static FilePath folder_of(const char *path)
{
    return file_path("%s/" AHEAD_FOLDER, parent_path(path).text);
}

static FilePath copy_name(const char *path, double time)
{
    const FileName name = file_name(path);
    return file_path("%s-%.*g%s", name.stem, exact_digits(time), time, name.extension);
}

Status ahead_begin(const char *path, double time, Log log, FilePath *copy)
{
    *copy = path_in(folder_of(path).text, copy_name(path, time).text);
    log_line(log, "note: the rows up to t = %g stay in %s until they are made again", time,
             copy->text);
    return make_directories(folder_of(path).text);
}

Status ahead_remove(const char *path, double time)
{
    const FilePath folder = folder_of(path);
    DIR *listing = opendir(folder.text);
    if (!listing)
        return OK;
    Status status = OK;
    for (const struct dirent *entry; status == OK && (entry = readdir(listing));) {
        const char *dash = strchr(entry->d_name, '-');
        const double last = dash ? strtod(dash + 1, NULL) : 0;
        if (last <= time && strcmp(entry->d_name, copy_name(path, last).text) == 0)
            status = remove_file(path_in(folder.text, entry->d_name).text);
    }
    closedir(listing);
    rmdir(folder.text); /* unless more is in it */
    return status;
}
