#include "run/case/sweep.h"

#include "platform/base/files.h"
#include "run/case/case_file.h"
#include "run/case/folder_name.h"
#include "run/case/range.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    int combination; /* counts through the listed ones, and the axes with the last fastest */
    FolderName folder;
    Problem problem;
    double end;
    char **values; /* of the columns, as far as they were known when it was last resolved */
    int value_count;
} Member;

typedef struct {
    const Key *key;
    char item[ITEM_NAME_SIZE];
    FullName name;
} SweptKey;

struct Sweep {
    FilePath file;
    CaseFile input; /* with lists in place of its ranges */
    Range ranges[MAX_ENTRIES];
    Document lists[MAX_ENTRIES];
    int range_count;
    char directory[PATH_SIZE];
    SweptKey columns[MAX_ENTRIES];
    int column_count;
    Member *runs;
    int run_count;
    unsigned problems; /* BIT(problem) of each run */
};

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

/* The first run's parameters, as far as they are known before the ranges are. A mistake in them
 * shows with that run. */
static void read_parameters(const CaseFile *input, Case *settings)
{
    Given first = {0};
    Given all;
    Status status = OK;
    if (node_is_list(input->source.combinations))
        status = read_listed(node_item(input->source.combinations, 0), &first);
    for (int i = 0; i < input->source.axes.count && status == OK; i++) {
        Entry pick = input->source.axes.entries[i];
        const bool is_list = node_is_list(pick.value) && node_count(pick.value) > 0;
        pick.value = is_list ? node_item(pick.value, 0) : range_start(pick.value);
        status = given_put(&first, &pick);
    }
    if (status == OK && case_file_merge(input, &first, &all) == OK)
        given_parameters(&all, settings);
}

static Status count_combinations(Sweep *sweep, int *count)
{
    const CaseFile *input = &sweep->input;
    const Given *axes = &input->source.axes;
    Case first = {0};
    read_parameters(input, &first);
    double product = MAX(1, node_count(input->source.combinations));
    for (const Entry *axis = axes->entries; axis < axes->entries + axes->count; axis++) {
        const FullName name = full_name(axis->key, axis->item);
        if (node_is_map(axis->value)) {
            Range *range = &sweep->ranges[sweep->range_count++];
            TRY(range_read(axis, first.flow.physics.parameters, range));
            product *= range->count;
            continue;
        }
        if (!node_is_list(axis->value))
            return REFUSE(axis->value,
                          "sweep: %s needs a list of values, or a range such as {from: 1, to: 8}",
                          name.text);
        if (node_count(axis->value) == 0)
            return REFUSE(axis->value, "sweep: the list for %s is empty", name.text);
        product *= node_count(axis->value);
    }
    if (product > MAX_RUNS)
        return FAIL(BAD_INPUT, "%s: the sweep has %.15g runs, but the limit is %d", input->file,
                    product, MAX_RUNS);
    *count = (int)product;
    return OK;
}

static Status list_ranges(Sweep *sweep)
{
    for (int i = 0; i < sweep->range_count; i++) {
        Entry axis = sweep->ranges[i].given;
        TRY(range_list(&sweep->ranges[i], &sweep->lists[i]));
        axis.value = document_root(&sweep->lists[i]);
        TRY(given_put(&sweep->input.source.axes, &axis));
    }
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
    TRY(given_put_all(swept, &picks));

    *overridden = false;
    for (Entry *entry = swept->entries; entry < swept->entries + swept->count; entry++) {
        if (entry->key->flags & PER_LAUNCH)
            return REFUSE(entry->value, "sweep: %s cannot be swept, as all the runs share it",
                          entry->key->name);
        const Entry *override = given_rival(&input->overrides, entry->key, entry->item);
        *entry = override ? *override : *entry;
        *overridden |= override != NULL;
    }
    return OK;
}

/* One combination, with the directory of the whole sweep. */
typedef struct {
    Given swept, all;
    bool overridden;
    Case settings;
} Resolved;

static Status resolve(const CaseFile *input, int combination, Resolved *run)
{
    TRY(swept_values(input, combination, &run->swept, &run->overridden));
    TRY(case_file_merge(input, &run->swept, &run->all));
    return given_to_case(&run->all, input->file, &run->settings);
}

static Status add_columns(Sweep *sweep, const Given *swept)
{
    for (const Entry *entry = swept->entries; entry < swept->entries + swept->count; entry++) {
        SweptKey added = {.key = entry->key, .name = full_name(entry->key, entry->item)};
        memcpy(added.item, entry->item, sizeof added.item);
        int column = 0;
        while (column < sweep->column_count &&
               strcmp(sweep->columns[column].name.text, added.name.text) != 0)
            column++;
        if (column == MAX_ENTRIES)
            return REFUSE(entry->value, "sweep: it may vary up to %d keys", MAX_ENTRIES);
        sweep->columns[column] = added;
        sweep->column_count = MAX(sweep->column_count, column + 1);
    }
    return OK;
}

static Status format_column(const SweptKey *swept, const Resolved *run, char text[VALUE_SIZE])
{
    const Entry *entry = given_rival(&run->all, swept->key, swept->item);
    if (entry && entry->key == swept->key)
        return format_swept(entry, &run->settings, text);
    const Key *key = key_in_use(&run->settings, swept->name.text);
    text[0] = 0;
    if (key && !*swept->item && key_is_set(key, &run->settings))
        key_format(key, &run->settings, text);
    return OK;
}

/* They are kept, since resolving a case takes far longer than the rest of its row of the table. */
static Status keep_values(const Sweep *sweep, const Resolved *run, Member *member)
{
    char **values =
        (char **)realloc((void *)member->values, (sweep->column_count + 1) * sizeof *values);
    member->values = values ? values : member->values;
    while (values && member->value_count < sweep->column_count) {
        char text[VALUE_SIZE];
        TRY(format_column(&sweep->columns[member->value_count], run, text));
        values[member->value_count] = strdup(text);
        if (!values[member->value_count])
            break;
        member->value_count++;
    }
    if (member->value_count < sweep->column_count)
        return FAIL(FAILED, "out of host memory while reading %s", sweep->input.file);
    return OK;
}

/* For the keys that only later combinations name. */
static Status complete_values(const Sweep *sweep, Member *member)
{
    Resolved run;
    TRY(resolve(&sweep->input, member->combination, &run));
    return keep_values(sweep, &run, member);
}

static Status add_run(Sweep *sweep, int combination)
{
    Resolved run;
    TRY(resolve(&sweep->input, combination, &run));
    for (int i = 0; i < sweep->range_count; i++)
        TRY(range_check_run(&sweep->ranges[i], &run.settings));
    Member *member = &sweep->runs[sweep->run_count];
    member->combination = combination;
    TRY(name_folder(&run.swept, &run.settings, &member->folder));
    for (const Member *earlier = sweep->runs; earlier < member; earlier++) {
        if (earlier->folder.hash != member->folder.hash)
            continue;
        if (run.overridden)
            return OK;
        return FAIL(BAD_INPUT, "%s: the sweep has the run %s twice", sweep->input.file,
                    member->folder.text);
    }
    memcpy(sweep->directory, run.settings.output.directory, sizeof sweep->directory);
    TRY(add_columns(sweep, &run.swept));
    sweep->problems |= BIT(run.settings.problem);
    member->problem = run.settings.problem;
    member->end = run.settings.time.end;
    sweep->run_count++;
    return keep_values(sweep, &run, member);
}

static Status read_runs(Sweep *sweep, const char *yaml, Overrides overrides)
{
    const char *path = sweep->file.text;
    int count = 0;
    TRY(case_file_read(path, yaml, overrides, &sweep->input));
    TRY(count_combinations(sweep, &count));
    TRY(list_ranges(sweep));
    sweep->runs = calloc(count, sizeof *sweep->runs);
    if (!sweep->runs)
        return FAIL(FAILED, "out of host memory while reading %s", path);
    for (int combination = 0; combination < count; combination++)
        TRY(add_run(sweep, combination));
    for (Member *member = sweep->runs; member < sweep->runs + sweep->run_count; member++)
        if (member->value_count < sweep->column_count)
            TRY(complete_values(sweep, member));
    return OK;
}

Status sweep_read(const char *path, const char *yaml, Overrides overrides, Sweep **sweep)
{
    *sweep = calloc(1, sizeof **sweep);
    if (!*sweep)
        return FAIL(FAILED, "out of host memory while reading %s", path);
    (*sweep)->file = file_path("%s", path);
    const Status status = read_runs(*sweep, yaml, overrides);
    if (status != OK) {
        sweep_destroy(*sweep);
        *sweep = NULL;
    }
    return status;
}

void sweep_destroy(Sweep *sweep)
{
    if (!sweep)
        return;
    case_file_release(&sweep->input);
    for (int i = 0; i < sweep->range_count; i++)
        document_release(&sweep->lists[i]);
    for (int run = 0; run < sweep->run_count; run++) {
        for (int column = 0; column < sweep->runs[run].value_count; column++)
            free(sweep->runs[run].values[column]);
        free((void *)sweep->runs[run].values);
    }
    free(sweep->runs);
    free(sweep);
}

bool sweep_is_given(const Sweep *sweep)
{
    return case_file_is_sweep(&sweep->input);
}

bool sweep_overrides(const Sweep *sweep, const char *name)
{
    return given_entry(&sweep->input.overrides, name);
}

int sweep_run_count(const Sweep *sweep)
{
    return sweep->run_count;
}

bool sweep_has_problem(const Sweep *sweep, Problem problem)
{
    return sweep->problems & BIT(problem);
}

const char *sweep_directory(const Sweep *sweep)
{
    return sweep->directory;
}

const char *sweep_run_name(const Sweep *sweep, int run)
{
    return sweep->runs[run].folder.text;
}

static void name_directory(const Sweep *sweep, int run, char directory[PATH_SIZE])
{
    const size_t used = strlen(sweep->directory);
    memcpy(directory, sweep->directory, used + 1);
    if (sweep_is_given(sweep))
        snprintf(directory + used, PATH_SIZE - used, "/%s", sweep_run_name(sweep, run));
}

Status sweep_given(const Sweep *sweep, int run, Given *all)
{
    Given swept;
    TRY(swept_values(&sweep->input, sweep->runs[run].combination, &swept, &(bool){false}));
    return case_file_merge(&sweep->input, &swept, all);
}

const char *sweep_file(const Sweep *sweep)
{
    return sweep->file.text;
}

Status sweep_case(const Sweep *sweep, int run, Case *settings)
{
    Given all;
    TRY(sweep_given(sweep, run, &all));
    TRY(given_to_case(&all, sweep->input.file, settings));
    name_directory(sweep, run, settings->output.directory);
    return OK;
}

void sweep_outline(const Sweep *sweep, int run, Case *settings)
{
    settings->problem = sweep->runs[run].problem;
    settings->time.end = sweep->runs[run].end;
    name_directory(sweep, run, settings->output.directory);
}

int sweep_key_count(const Sweep *sweep)
{
    return sweep->column_count;
}

const char *sweep_key(const Sweep *sweep, int column)
{
    return sweep->columns[column].name.text;
}

const char *sweep_value(const Sweep *sweep, int run, int column)
{
    return sweep->runs[run].values[column];
}
