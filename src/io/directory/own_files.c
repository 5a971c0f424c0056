#include "io/directory/own_files.h"

#include "io/formats/ahead.h"
#include "io/formats/gpu_log.h"
#include "io/formats/view.h"

#include <dirent.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Whorl's own files, and whose results each shows. They are removed in this order, so that a
 * removal that is cut short leaves nothing that looks finished or fit to go on from. */
static const struct {
    const char *name;
    ResultKind shows;
    bool is_folder; /* of numbered files */
} OWN_FILES[] = {
    {REPORT_FILE, NO_RESULTS, false},
    {STATUS_FILE, NO_RESULTS, false},
    {PREVIOUS_CHECKPOINT_FILE, FLOW_RESULTS, false},
    {CHECKPOINT_FILE, FLOW_RESULTS, false},
    {DAMAGED_CHECKPOINT_FILE, FLOW_RESULTS, false},
    {FIELDS_FOLDER, FLOW_RESULTS, true},
    {SLICES_FOLDER, FLOW_RESULTS, true},
    {PARTICLES_FOLDER, FLOW_RESULTS, true},
    {PARTICLES_XDMF_FILE, FLOW_RESULTS, false},
    {XDMF_FILE, FLOW_RESULTS, false},
    {STATISTICS_FILE, FLOW_RESULTS, false},
    {STATISTICS_JOURNAL, FLOW_RESULTS, false},
    {DAMAGED_STATISTICS_FILE, FLOW_RESULTS, false},
    {AVERAGES_FILE, FLOW_RESULTS, false},
    {SERIES_FILE, FLOW_RESULTS, false},
    {SERIES_JOURNAL, FLOW_RESULTS, false},
    {SWEEP_FILE, SWEEP_RESULTS, false},
    {ROUNDTRIP_FILE, ROUNDTRIP_RESULTS, false},
    {CASE_FILE, NO_RESULTS, false},
    {LEDGER_FILE, NO_RESULTS, false},
};

#define NUMBERED_NAME "%06" PRId64 ".h5"

FilePath numbered_path(const char *folder, int64_t number)
{
    return file_path("%s/" NUMBERED_NAME, folder, number);
}

/* A walk ends at the first action that does not return OK. */
typedef struct {
    Status (*act)(const char *path, void *context);
    void *context;
    int64_t first; /* of the numbered files */
} Walk;

typedef bool (*NameFilter)(const char *name, int64_t first);

static bool is_numbered(const char *name, int64_t first)
{
    const int64_t number = strtoll(name, NULL, 10);
    return number >= first && strcmp(name, file_path(NUMBERED_NAME, number).text) == 0;
}

/* The stem of one of Whorl's files or folders, a dash and a number. */
static bool is_ahead(const char *name, int64_t first)
{
    (void)first;
    for (int row = 0; row < COUNT_OF(OWN_FILES); row++) {
        const FilePath start = file_path("%s-", file_name(OWN_FILES[row].name).stem);
        const size_t length = strlen(start.text);
        if (strncmp(name, start.text, length) == 0 && strspn(name + length, "0123456789") > 0)
            return true;
    }
    return false;
}

static bool is_partial(const char *name, int64_t first)
{
    (void)first;
    return is_partial_name(name);
}

static Status walk_folder(const char *folder, NameFilter is_wanted, Walk walk)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return OK;
    Status status = OK;
    for (const struct dirent *entry; status == OK && (entry = readdir(listing));)
        if (is_wanted(entry->d_name, walk.first))
            status = walk.act(path_in(folder, entry->d_name).text, walk.context);
    closedir(listing);
    return status;
}

/* Acts on the files that a row of OWN_FILES stands for, where they exist. */
static Status walk_row(const char *directory, int row, Walk walk)
{
    const FilePath path = path_in(directory, OWN_FILES[row].name);
    if (OWN_FILES[row].is_folder)
        return walk_folder(path.text, is_numbered, walk);
    return file_exists(path.text) ? walk.act(path.text, walk.context) : OK;
}

static Status stop_at_any(const char *path, void *context)
{
    (void)path, (void)context;
    return STOPPED;
}

ResultKind find_results(const char *directory)
{
    for (int row = 0; row < COUNT_OF(OWN_FILES); row++)
        if (OWN_FILES[row].shows != NO_RESULTS &&
            walk_row(directory, row, (Walk){.act = stop_at_any}) != OK)
            return OWN_FILES[row].shows;
    /* A flow may have been asked for nothing but its report. */
    const FilePath report = path_in(directory, REPORT_FILE);
    return find_line(report.text, "stages_per_step:", NULL, 0) ? FLOW_RESULTS : NO_RESULTS;
}

/* Names prove nothing: anyone may have a report.yaml or a series.csv. */
static bool has_seen_a_run(const char *directory)
{
    return file_exists(path_in(directory, STATUS_FILE).text) ||
           file_exists(path_in(directory, SERIES_JOURNAL).text) ||
           find_line(path_in(directory, REPORT_FILE).text, "peak_memory_gib:", NULL, 0) ||
           find_line(path_in(directory, SERIES_FILE).text, "step,time,energy,enstrophy,", NULL, 0);
}

/* In a run's directory the two count as Whorl's, however they have been edited. */
static bool is_users(const char *directory, const char *name)
{
    const FilePath path = path_in(directory, name);
    const bool is_case = strcmp(name, CASE_FILE) == 0;
    return (is_case || strcmp(name, REPORT_FILE) == 0) && file_exists(path.text) &&
           !(is_case && find_line(path.text, CASE_HEADING, NULL, 0)) && !has_seen_a_run(directory);
}

const char *find_users_file(const char *directory)
{
    if (is_users(directory, CASE_FILE))
        return CASE_FILE;
    return is_users(directory, REPORT_FILE) ? REPORT_FILE : NULL;
}

typedef struct {
    struct stat wanted;
    FilePath *found;
} Search;

static Status stop_at_same(const char *path, void *context)
{
    const Search *search = context;
    struct stat own;
    if (lstat(path, &own) != 0 || own.st_dev != search->wanted.st_dev ||
        own.st_ino != search->wanted.st_ino)
        return OK;
    *search->found = file_path("%s", path);
    return STOPPED;
}

bool is_own_file(const char *directory, const char *file, FilePath *own)
{
    Search search = {.found = own};
    if (stat(file, &search.wanted) != 0)
        return false;
    for (int row = 0; row < COUNT_OF(OWN_FILES); row++)
        if (walk_row(directory, row, (Walk){.act = stop_at_same, .context = &search}) != OK)
            return true;
    return false;
}

static Status remove_one(const char *path, void *context)
{
    (void)context;
    return remove_file(path);
}

static Status move_one_ahead(const char *path, void *context)
{
    const FilePath folder = parent_path(path);
    FilePath kept = file_path("%s/" AHEAD_FOLDER "/%s-%s.h5", parent_path(folder.text).text,
                              file_name(folder.text).stem, file_name(path).stem);
    ++*(int64_t *)context;
    return move_file(path, &kept);
}

Status move_numbered_ahead(const char *folder, int64_t first, Log log)
{
    int64_t count = 0;
    TRY(walk_folder(folder, is_numbered, (Walk){move_one_ahead, &count, first}));
    if (count > 0)
        log_line(log,
                 "note: this run does not make %" PRId64 " later files of %s again, so they are "
                 "now in %s/" AHEAD_FOLDER,
                 count, folder, parent_path(folder).text);
    return OK;
}

Status remove_partial_files(const char *directory)
{
    const Walk removal = {.act = remove_one};
    for (int row = 0; row < COUNT_OF(OWN_FILES); row++)
        if (OWN_FILES[row].is_folder)
            TRY(walk_folder(path_in(directory, OWN_FILES[row].name).text, is_partial, removal));
    TRY(walk_folder(path_in(directory, AHEAD_FOLDER).text, is_partial, removal));
    return walk_folder(directory, is_partial, removal);
}

Status remove_plots(const char *directory)
{
    const FilePath path = path_in(directory, PLOT_LIST_FILE);
    FILE *list = fopen(path.text, "re");
    if (!list)
        return OK;
    Status status = OK;
    for (char name[NAME_MAX + 2]; status == OK && fgets(name, sizeof name, list);) {
        name[strcspn(name, "\n")] = '\0';
        if (*name && !strchr(name, '/'))
            status = remove_file(path_in(directory, name).text);
    }
    fclose(list);
    return status == OK ? remove_file(path.text) : status;
}

Status remove_own_files(const char *directory)
{
    /* Ask first: the answer rests on the other files. */
    bool keep[COUNT_OF(OWN_FILES)];
    for (int row = 0; row < COUNT_OF(OWN_FILES); row++)
        keep[row] = is_users(directory, OWN_FILES[row].name);
    for (int row = 0; row < COUNT_OF(OWN_FILES); row++) {
        if (!keep[row])
            TRY(walk_row(directory, row, (Walk){.act = remove_one}));
        if (OWN_FILES[row].is_folder)
            rmdir(
                path_in(directory, OWN_FILES[row].name).text); /* unless a user's files are in it */
    }
    TRY(walk_folder(path_in(directory, AHEAD_FOLDER).text, is_ahead, (Walk){.act = remove_one}));
    rmdir(path_in(directory, AHEAD_FOLDER).text);
    const FilePath gpu_log = path_in(directory, GPU_FILE);
    return is_gpu_log(gpu_log.text) ? remove_file(gpu_log.text) : OK;
}
