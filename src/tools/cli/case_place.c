#include "tools/cli/case_place.h"

#include "io/directory/own_files.h"

#include <stdlib.h>
#include <string.h>

static bool is_directory_of_run(const char *folder)
{
    const ResultKind results = find_results(folder);
    const bool has_report = file_exists(file_path("%s/" REPORT_FILE, folder).text);
    return results != SWEEP_RESULTS && (results != NO_RESULTS || has_report) &&
           !find_users_file(folder);
}

Status check_case_place(const char *path, const Sweep *sweep)
{
    FilePath file;
    FilePath named;
    if (sweep_overrides(sweep, "output.directory") || !realpath(path, file.text) ||
        strcmp(strrchr(file.text, '/') + 1, CASE_FILE) != 0)
        return OK;
    const FilePath folder = parent_path(file.text);
    if ((realpath(sweep_directory(sweep), named.text) && strcmp(named.text, folder.text) == 0) ||
        !is_directory_of_run(folder.text))
        return OK;
    return FAIL(BAD_INPUT,
                "%s lies in a run's directory, but its output.directory is %s. Give "
                "output.directory=%s to go on where it lies, or another for a new run.",
                path, sweep_directory(sweep), folder.text);
}
