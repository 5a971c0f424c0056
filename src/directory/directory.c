#include "directory/directory.h"

#include "base/ranks.h"
#include "directory/lock.h"
#include "machine/gpu_log.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Whorl's own files, and whose results each shows. They are removed in this order, so that a
 * removal that is cut short leaves nothing that looks finished or fit to go on from. */
static const struct {
    const char *name;
    Results shows;
    bool is_folder; /* of numbered files */
} OWN_FILES[] = {
    {REPORT_FILE, NO_RESULTS, false},
    {PREVIOUS_CHECKPOINT_FILE, FLOW_RESULTS, false},
    {CHECKPOINT_FILE, FLOW_RESULTS, false},
    {DAMAGED_CHECKPOINT_FILE, FLOW_RESULTS, false},
    {FIELDS_FOLDER, FLOW_RESULTS, true},
    {SLICES_FOLDER, FLOW_RESULTS, true},
    {XDMF_FILE, FLOW_RESULTS, false},
    {STATISTICS_FILE, FLOW_RESULTS, false},
    {DAMAGED_STATISTICS_FILE, FLOW_RESULTS, false},
    {SERIES_FILE, FLOW_RESULTS, false},
    {SWEEP_FILE, SWEEP_RESULTS, false},
    {ROUNDTRIP_FILE, ROUNDTRIP_RESULTS, false},
    {CASE_FILE, NO_RESULTS, false},
};

static const char *const OWNERS[] = {
    [ROUNDTRIP_RESULTS] = "a round trip", [FLOW_RESULTS] = "a flow", [SWEEP_RESULTS] = "a sweep"};

/* What tells Whorl's case.yaml from one that a user keeps in the directory. */
static const char CASE_HEADING[] = "# Written by Whorl: every setting of this run.\n";

#define NUMBERED_NAME "%06" PRId64 ".h5"

FilePath directory_file(const Directory *directory, const char *name)
{
    return file_path("%s/%s", directory->path.text, name);
}

FilePath directory_numbered(const Directory *directory, const char *folder, int64_t number)
{
    return file_path("%s/%s/" NUMBERED_NAME, directory->path.text, folder, number);
}

typedef Status (*FileAction)(const char *path, const void *context);

/* Acts on the numbered files of a folder from `first` on, partial ones too. */
static Status each_numbered(const char *folder, int64_t first, FileAction act, const void *context)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return OK;
    Status status = OK;
    for (const struct dirent *entry; status == OK && (entry = readdir(listing));) {
        const int64_t number = strtoll(entry->d_name, NULL, 10);
        const FilePath name = file_path(NUMBERED_NAME, number);
        const bool is_own = strcmp(entry->d_name, name.text) == 0 ||
                            strcmp(entry->d_name, partial_path(name.text).text) == 0;
        if (is_own && number >= first)
            status = act(file_path("%s/%s", folder, entry->d_name).text, context);
    }
    closedir(listing);
    return status;
}

/* Acts on the files that a row of OWN_FILES stands for, where they exist. */
static Status each_own(const Directory *directory, int row, FileAction act, const void *context)
{
    const FilePath path = directory_file(directory, OWN_FILES[row].name);
    if (OWN_FILES[row].is_folder)
        return each_numbered(path.text, 0, act, context);
    return file_exists(path.text) ? act(path.text, context) : OK;
}

static Status stop_at_any(const char *path, const void *context)
{
    (void)path, (void)context;
    return STOPPED;
}

static Status remove_one(const char *path, const void *context)
{
    (void)context;
    return remove_file(path);
}

static Status refuse_input(const char *path, const void *input)
{
    struct stat own;
    struct stat given;
    if (lstat(path, &own) != 0 || stat(input, &given) != 0 || own.st_dev != given.st_dev ||
        own.st_ino != given.st_ino)
        return OK;
    return FAIL(BAD_INPUT,
                "the run starts from %s, which it would remove. Give another output.directory.",
                path);
}

static Results find_results(const Directory *directory)
{
    for (int row = 0; row < COUNT_OF(OWN_FILES); row++)
        if (OWN_FILES[row].shows != NO_RESULTS && each_own(directory, row, stop_at_any, NULL) != OK)
            return OWN_FILES[row].shows;
    /* A flow may have been asked for nothing but its report. */
    const FilePath report = directory_file(directory, REPORT_FILE);
    return find_line(report.text, "stages_per_step:", NULL, 0) ? FLOW_RESULTS : NO_RESULTS;
}

static bool holds_users_case(const Directory *directory)
{
    const FilePath path = directory_file(directory, CASE_FILE);
    return file_exists(path.text) && !find_line(path.text, CASE_HEADING, NULL, 0) &&
           (directory->results == NO_RESULTS || directory->results == SWEEP_RESULTS) &&
           !file_exists(directory_file(directory, REPORT_FILE).text);
}

/* The directory, or else the nearest one above it that exists. */
static FilePath nearest_existing(const char *path)
{
    FilePath copy = file_path("%s", path);
    char *nearest = copy.text;
    while (!file_exists(nearest) && errno == ENOENT && strcmp(nearest, ".") != 0)
        nearest = dirname(nearest);
    return file_path("%s", nearest);
}

static Status check_writable(const char *path)
{
    /* Leaves room for the names of the files in it. */
    if (strlen(path) + NAME_MAX >= PATH_MAX)
        return FAIL(BAD_INPUT, "output.directory is too long");
    if (access(file_path("%s/.", nearest_existing(path).text).text, W_OK | X_OK) != 0)
        return FAIL(BAD_INPUT, "output.directory: cannot write %s: %s", path, strerror(errno));
    return OK;
}

static bool will_clear(const Directory *directory, bool fresh)
{
    return fresh || directory->results == ROUNDTRIP_RESULTS || directory->results == NO_RESULTS;
}

static Status check_claim(const Directory *directory, Results kind, bool fresh, const char *input)
{
    const char *path = directory->path.text;
    if (kind != SWEEP_RESULTS && holds_users_case(directory))
        return FAIL(BAD_INPUT,
                    "%s/" CASE_FILE " was not written by Whorl, and the run would replace it. "
                    "Rename it, or give another output.directory.",
                    path);
    if (!fresh && directory->results != NO_RESULTS && directory->results != kind)
        return FAIL(BAD_INPUT,
                    "%s holds the results of %s. Give another output.directory, or --fresh to "
                    "remove them.",
                    path, OWNERS[directory->results]);
    for (int row = 0; input && row < COUNT_OF(OWN_FILES); row++)
        TRY(each_own(directory, row, refuse_input, input));
    return OK;
}

static Status clear(const Directory *directory)
{
    const bool keep_case = holds_users_case(directory);
    for (int row = 0; row < COUNT_OF(OWN_FILES); row++) {
        const FilePath path = directory_file(directory, OWN_FILES[row].name);
        if (keep_case && strcmp(OWN_FILES[row].name, CASE_FILE) == 0)
            continue;
        TRY(each_own(directory, row, remove_one, NULL));
        TRY(remove_file(partial_path(path.text).text));
        if (OWN_FILES[row].is_folder)
            rmdir(path.text); /* unless a user's files are in it */
    }
    const FilePath gpu_log = directory_file(directory, GPU_FILE);
    return is_gpu_log(gpu_log.text) ? remove_file(gpu_log.text) : OK;
}

/* Rank 0 alone has looked. */
static Status share_results(Directory *directory, Status status)
{
    TRY(agree(directory->comm, status));
    MPI_Bcast(&directory->results, sizeof directory->results, MPI_BYTE, 0, directory->comm);
    return OK;
}

Status directory_check(MPI_Comm comm, const char *path, Results kind, bool fresh, const char *input,
                       Directory *directory)
{
    *directory = (Directory){.comm = comm, .path = file_path("%s", path)};
    Status status = OK;
    if (rank_of(comm) == 0 && (status = check_writable(path)) == OK) {
        directory->results = find_results(directory);
        status = check_claim(directory, kind, fresh, input);
        if (will_clear(directory, fresh))
            directory->results = NO_RESULTS;
    }
    return share_results(directory, status);
}

static FilePath parent_of(FilePath path)
{
    return file_path("%s", dirname(path.text));
}

static Status create_and_lock(Directory *directory)
{
    const char *path = directory->path.text;
    TRY(check_writable(path));
    for (FilePath above = directory->path; !file_exists(above.text); directory->new_levels++)
        above = parent_of(above);
    Status status = make_directories(path);
    if (status == OK)
        status = lock_take(path, &directory->lock);
    if (status == FAILED)
        return FAIL(BAD_INPUT, "output.directory: %s", failure_message());
    directory->results = find_results(directory);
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
        path = parent_of(path);
    directory->lock = 0;
}

Status directory_claim(Directory *directory, Results kind, bool fresh, const char *input)
{
    Status status = OK;
    if (rank_of(directory->comm) == 0) {
        status = check_claim(directory, kind, fresh, input);
        if (status == OK && will_clear(directory, fresh)) {
            status = clear(directory);
            directory->results = NO_RESULTS;
        }
    }
    return share_results(directory, status);
}

Status directory_remove_numbered(const Directory *directory, const char *folder, int64_t first)
{
    const FilePath path = directory_file(directory, folder);
    const bool mine = rank_of(directory->comm) == 0;
    return agree(directory->comm, mine ? each_numbered(path.text, first, remove_one, NULL) : OK);
}

static Status save_case(const char *path, const char *case_text)
{
    const size_t bytes = sizeof CASE_HEADING + strlen(case_text);
    char *text = malloc(bytes);
    if (!text)
        return FAIL(FAILED, "out of host memory for %s", path);
    snprintf(text, bytes, "%s%s", CASE_HEADING, case_text);
    const Status status = save_text(path, text);
    free(text);
    return status;
}

Status directory_save_case(const Directory *directory, const char *case_text)
{
    const FilePath path = directory_file(directory, CASE_FILE);
    const bool mine = rank_of(directory->comm) == 0;
    return agree(directory->comm, mine ? save_case(path.text, case_text) : OK);
}
