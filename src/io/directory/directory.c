#include "io/directory/directory.h"

#include "io/directory/lock.h"
#include "io/formats/view.h"
#include "platform/base/ranks.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The longest way from a directory to a file of Whorl's in it, under its partial name. */
enum { LONGEST_NAME = 96 };

static const char *const OWNERS[] = {
    [ROUNDTRIP_RESULTS] = "a round trip", [FLOW_RESULTS] = "a flow", [SWEEP_RESULTS] = "a sweep"};

FilePath directory_file(const Directory *directory, const char *name)
{
    return path_in(directory->path.text, name);
}

FilePath directory_numbered(const Directory *directory, const char *folder, int64_t number)
{
    return numbered_path(directory_file(directory, folder).text, number);
}

/* The directory, or else the nearest one above it that exists. */
static FilePath nearest_existing(const char *path)
{
    FilePath nearest = file_path("%s", path);
    while (!file_exists(nearest.text) && errno == ENOENT && strcmp(nearest.text, ".") != 0)
        nearest = parent_path(nearest.text);
    return nearest;
}

static Status check_writable(const char *path)
{
    if (strlen(path) + LONGEST_NAME >= PATH_MAX)
        return FAIL(BAD_INPUT, "output.directory is too long: the limit is %d bytes",
                    PATH_MAX - LONGEST_NAME - 1);
    if (access(file_path("%s/.", nearest_existing(path).text).text, W_OK | X_OK) != 0)
        return FAIL(BAD_INPUT, "output.directory: cannot write %s: %s", path, strerror(errno));
    return OK;
}

static bool will_clear(const Directory *directory, bool fresh)
{
    return fresh || directory->results == ROUNDTRIP_RESULTS || directory->results == NO_RESULTS;
}

static Status check_claim(const Directory *directory, ResultKind kind, bool fresh,
                          const char *input)
{
    const char *path = directory->path.text;
    const char *users = kind == SWEEP_RESULTS ? NULL : find_users_file(path);
    if (users)
        return FAIL(BAD_INPUT,
                    "%s/%s was not written by Whorl, and the run would replace it. "
                    "Rename it, or give another output.directory.",
                    path, users);
    if (!fresh && directory->results != NO_RESULTS && directory->results != kind)
        return FAIL(BAD_INPUT,
                    "%s holds the results of %s. Give another output.directory, or --fresh to "
                    "remove them.",
                    path, OWNERS[directory->results]);
    FilePath own;
    if (input && is_own_file(path, input, &own))
        return FAIL(BAD_INPUT,
                    "the run starts from %s, which it would remove. Give another output.directory.",
                    own.text);
    return OK;
}

static Status make_way(Directory *directory, bool fresh)
{
    const char *path = directory->path.text;
    TRY(remove_partial_files(path));
    if (!will_clear(directory, fresh))
        return OK;
    if (fresh && directory->results != NO_RESULTS)
        TRY(remove_plots(path));
    directory->results = NO_RESULTS;
    return remove_own_files(path);
}

/* Rank 0 alone has looked. */
static Status share_results(Directory *directory, Status status)
{
    TRY(agree(directory->comm, status));
    MPI_Bcast(&directory->results, sizeof directory->results, MPI_BYTE, 0, directory->comm);
    return OK;
}

Status directory_check(MPI_Comm comm, const char *path, ResultKind kind, bool fresh,
                       const char *input, Directory *directory)
{
    *directory = (Directory){.comm = comm, .path = file_path("%s", path)};
    Status status = OK;
    if (rank_of(comm) == 0 && (status = check_writable(path)) == OK) {
        directory->results = find_results(path);
        status = check_claim(directory, kind, fresh, input);
        if (will_clear(directory, fresh))
            directory->results = NO_RESULTS;
    }
    return share_results(directory, status);
}

static Status create_and_lock(Directory *directory)
{
    const char *path = directory->path.text;
    TRY(check_writable(path));
    for (FilePath above = directory->path; !file_exists(above.text); directory->new_levels++)
        above = parent_path(above.text);
    Status status = make_directories(path);
    if (status == OK)
        status = lock_take(path, &directory->lock);
    if (status == FAILED)
        return FAIL(BAD_INPUT, "output.directory: %s", failure_message());
    directory->results = find_results(path);
    return status;
}

Status directory_open(MPI_Comm comm, const char *path, Directory *directory)
{
    *directory = (Directory){.comm = comm, .path = file_path("%s", path)};
    return share_results(directory, rank_of(comm) == 0 ? create_and_lock(directory) : OK);
}

void directory_close(Directory *directory)
{
    if (directory->lock <= 0)
        return;
    lock_release(directory->path.text, directory->lock);
    FilePath path = directory->path;
    for (int level = 0; level < directory->new_levels && rmdir(path.text) == 0; level++)
        path = parent_path(path.text);
    directory->lock = 0;
}

Status directory_claim(Directory *directory, ResultKind kind, bool fresh, const char *input)
{
    Status status = OK;
    if (rank_of(directory->comm) == 0) {
        status = check_claim(directory, kind, fresh, input);
        if (status == OK)
            status = make_way(directory, fresh);
    }
    return share_results(directory, status);
}

Status directory_make_folder(const Directory *directory, const char *folder)
{
    const FilePath path = directory_file(directory, folder);
    return agree(directory->comm, rank_of(directory->comm) == 0 ? make_directories(path.text) : OK);
}

static Status save_case(const char *path, const char *case_text, Log log)
{
    const size_t bytes = sizeof CASE_HEADING + strlen(case_text);
    char *text = malloc(bytes);
    if (!text)
        return FAIL(FAILED, "out of host memory for %s", path);
    snprintf(text, bytes, "%s%s", CASE_HEADING, case_text);
    const Status status = view_save(path, text, log);
    free(text);
    return status;
}

Status directory_save_case(const Directory *directory, const char *case_text, Log log)
{
    const FilePath path = directory_file(directory, CASE_FILE);
    const bool mine = rank_of(directory->comm) == 0;
    return agree(directory->comm, mine ? save_case(path.text, case_text, log) : OK);
}
