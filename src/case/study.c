#include "case/study.h"

#include "case/case_file.h"
#include "case/folder_name.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    int combination; /* counts through the listed ones, and the axes with the last fastest */
    FolderName folder;
} Member;

struct Study {
    CaseFile input;
    char directory[PATH_SIZE];
    const Key *columns[MAX_KEYS];
    int column_count;
    Member *runs;
    int run_count;
    unsigned problems; /* BIT(problem) of each run */
};

static Status count_combinations(const CaseFile *input, int *count)
{
    const Given *axes = &input->source.axes;
    double product = MAX(1, node_count(input->source.combinations));
    for (const Entry *axis = axes->entries; axis < axes->entries + axes->count; axis++) {
        if (!node_is_list(axis->value))
            return REFUSE(axis->value, "sweep: %s needs a list of values", axis->key->name);
        if (node_count(axis->value) == 0)
            return REFUSE(axis->value, "sweep: the list for %s is empty", axis->key->name);
        product *= node_count(axis->value);
    }
    if (product > MAX_RUNS)
        return FAIL(BAD_INPUT, "%s: the sweep has %.0f runs, but the limit is %d", input->file,
                    product, MAX_RUNS);
    *count = (int)product;
    return OK;
}

static Status read_listed(Node combination, Given *swept)
{
    if (!node_is_map(combination))
        return REFUSE(combination, "sweep: a combination must be like {grid: 64, time.end: 2}");
    Source source = {0};
    TRY(source_add(&source, "", combination, combination));
    if (source.whole_sweep || source.axes.count > 0)
        return REFUSE(combination, "sweep: a combination cannot hold another sweep");
    *swept = source.values;
    return OK;
}

/* An override of a swept key takes the place of each of its values. */
static Status swept_values(const CaseFile *input, int combination, Given *swept, bool *overridden)
{
    Given picks = input->source.axes;
    for (int axis = picks.count - 1; axis >= 0; axis--) {
        const Node list = picks.entries[axis].value;
        const div_t place = div(combination, node_count(list));
        picks.entries[axis].value = node_item(list, place.rem);
        combination = place.quot;
    }
    swept->count = 0;
    if (node_is_list(input->source.combinations))
        TRY(read_listed(node_item(input->source.combinations, combination), swept));
    given_put_all(swept, &picks);

    *overridden = false;
    for (Entry *entry = swept->entries; entry < swept->entries + swept->count; entry++) {
        if (entry->key->flags & PER_LAUNCH)
            return REFUSE(entry->value, "sweep: %s cannot be swept, as all the runs share it",
                          entry->key->name);
        const Entry *override = given_rival(&input->overrides, entry->key);
        *entry = override ? *override : *entry;
        *overridden |= override != NULL;
    }
    return OK;
}

/* One combination, with the directory of the whole study. */
typedef struct {
    Given swept, all;
    bool overridden;
    Case settings;
} Resolved;

static Status resolve(const CaseFile *input, int combination, Resolved *run)
{
    TRY(swept_values(input, combination, &run->swept, &run->overridden));
    case_file_merge(input, &run->swept, &run->all);
    return given_to_case(&run->all, input->file, &run->settings);
}

static void add_columns(Study *study, const Given *swept)
{
    for (const Entry *entry = swept->entries; entry < swept->entries + swept->count; entry++) {
        int column = 0;
        while (column < study->column_count && study->columns[column] != entry->key)
            column++;
        study->columns[column] = entry->key;
        study->column_count = MAX(study->column_count, column + 1);
    }
}

static Status add_run(Study *study, int combination)
{
    Resolved run;
    TRY(resolve(&study->input, combination, &run));
    Member *member = &study->runs[study->run_count];
    member->combination = combination;
    TRY(name_folder(&run.swept, &run.settings, &member->folder));
    for (const Member *earlier = study->runs; earlier < member; earlier++) {
        if (earlier->folder.hash != member->folder.hash)
            continue;
        if (run.overridden)
            return OK;
        return FAIL(BAD_INPUT, "%s: the sweep has the run %s twice", study->input.file,
                    member->folder.text);
    }
    memcpy(study->directory, run.settings.output.directory, sizeof study->directory);
    add_columns(study, &run.swept);
    study->problems |= BIT(run.settings.problem);
    study->run_count++;
    return OK;
}

static Status read_runs(Study *study, const char *path, Overrides overrides)
{
    int count = 0;
    TRY(case_file_read(path, NULL, overrides, &study->input));
    TRY(count_combinations(&study->input, &count));
    study->runs = calloc(count, sizeof *study->runs);
    if (!study->runs)
        return FAIL(FAILED, "out of host memory while reading %s", path);
    for (int combination = 0; combination < count; combination++)
        TRY(add_run(study, combination));
    return OK;
}

Status study_read(const char *path, Overrides overrides, Study **study)
{
    *study = calloc(1, sizeof **study);
    if (!*study)
        return FAIL(FAILED, "out of host memory while reading %s", path);
    const Status status = read_runs(*study, path, overrides);
    if (status != OK) {
        study_destroy(*study);
        *study = NULL;
    }
    return status;
}

void study_destroy(Study *study)
{
    if (!study)
        return;
    case_file_release(&study->input);
    free(study->runs);
    free(study);
}

bool study_is_sweep(const Study *study)
{
    return case_file_is_sweep(&study->input);
}

int study_run_count(const Study *study)
{
    return study->run_count;
}

bool study_has_problem(const Study *study, Problem problem)
{
    return study->problems & BIT(problem);
}

const char *study_directory(const Study *study)
{
    return study->directory;
}

const char *study_run_name(const Study *study, int run)
{
    return study->runs[run].folder.text;
}

Status study_case(const Study *study, int run, Case *settings)
{
    Resolved resolved;
    TRY(resolve(&study->input, study->runs[run].combination, &resolved));
    *settings = resolved.settings;
    const size_t used = strlen(study->directory);
    if (study_is_sweep(study))
        snprintf(settings->output.directory + used, PATH_SIZE - used, "/%s",
                 study_run_name(study, run));
    return OK;
}

int study_key_count(const Study *study)
{
    return study->column_count;
}

const char *study_key(const Study *study, int column)
{
    return study->columns[column]->name;
}

Status study_value(const Study *study, int run, int column, char text[VALUE_SIZE])
{
    Resolved resolved;
    TRY(resolve(&study->input, study->runs[run].combination, &resolved));
    const Entry *entry = given_entry(&resolved.all, study_key(study, column));
    if (entry)
        return format_swept(entry, &resolved.settings, text);
    const Key *key = key_in_use(&resolved.settings, study_key(study, column));
    text[0] = 0;
    if (key && key_is_set(key, &resolved.settings))
        key_format(key, &resolved.settings, text);
    return OK;
}
