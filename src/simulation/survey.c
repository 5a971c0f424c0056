#include "simulation/survey.h"

#include "base/ranks.h"
#include "hdf/input.h"
#include "run/outcome.h"

#include <stdio.h>
#include <stdlib.h>

static const char *const CHECKPOINTS[] = {CHECKPOINT_FILE, PREVIOUS_CHECKPOINT_FILE};

/* The case in the first HDF5 file that opens: case.yaml may have been edited since. */
static Status case_in_results(const Directory *directory, Case *made, bool *found)
{
    const FilePath paths[] = {directory_file(directory, CHECKPOINT_FILE),
                              directory_file(directory, PREVIOUS_CHECKPOINT_FILE),
                              directory_file(directory, STATISTICS_FILE),
                              directory_numbered(directory, FIELDS_FOLDER, 0),
                              directory_numbered(directory, SLICES_FOLDER, 0)};
    for (int i = 0; i < COUNT_OF(paths) && !*found; i++) {
        const FilePath path = paths[i];
        Input *input = NULL;
        if (input_open(path.text, &input) != OK) {
            if (input_is_newer(path.text))
                return BAD_INPUT;
            continue;
        }
        char *text = input_text(input, "case");
        input_close(input);
        *found = text != NULL;
        const Status status = text ? case_parse(path.text, text, NO_OVERRIDES, made) : OK;
        free(text);
        TRY(status);
    }
    return OK;
}

static Status note_change(void *context, const Change *change)
{
    PreviousLaunches *before = context;
    if (change->steers && !*before->change)
        snprintf(before->change, sizeof before->change, "%s is %s, but was %s", change->key,
                 change->is, change->was);
    return OK;
}

static Status check_same_case(const Run *run, const Directory *directory, PreviousLaunches *before)
{
    const char *path = directory->path.text;
    Case made;
    bool found = false;
    TRY(case_in_results(directory, &made, &found));
    if (!found && case_read(directory_file(directory, CASE_FILE).text, NO_OVERRIDES, &made) != OK)
        return FAIL(BAD_INPUT,
                    "%s holds the results of an unknown case (%s). Give another "
                    "output.directory, or --fresh to remove them.",
                    path, failure_message());
    if (case_continues(&made, run->settings) == OK)
        return case_each_change(&made, run->settings, note_change, before);
    set_failure_message("%s holds the results of another case: %s. Give another output.directory, "
                        "or --fresh to remove them.",
                        path, failure_message());
    if (before->has_checkpoint)
        set_failure_message("%s To branch a new run from them, give another output.directory with "
                            "initial.kind=checkpoint initial.path=%s/" CHECKPOINT_FILE,
                            failure_message(), path);
    return BAD_INPUT;
}

/* A launch that resumes at time.end takes no step, and writes the report again. */
static bool can_restore_report(const Case *settings, const Directory *directory,
                               const PreviousLaunches *before)
{
    return !file_exists(directory_file(directory, REPORT_FILE).text) && before->has_checkpoint &&
           settings->output.checkpoint_every != NEVER && before->time == settings->time.end &&
           !*before->change;
}

static Status survey(const Run *run, const Directory *directory, PreviousLaunches *before)
{
    for (int i = 0; i < COUNT_OF(CHECKPOINTS); i++)
        before->has_checkpoint |= file_exists(directory_file(directory, CHECKPOINTS[i]).text);
    TRY(check_same_case(run, directory, before));

    const Outcome outcome = outcome_read(run->settings);
    if (!outcome.has_ended || outcome.status != OK)
        return OK;
    before->time = outcome.time;
    before->finished = outcome_is_final(outcome, run->settings) &&
                       !can_restore_report(run->settings, directory, before);
    if (before->finished || before->has_checkpoint)
        return OK;
    return FAIL(BAD_INPUT,
                "%s holds a run that finished at t = %g and has no checkpoint, so time.end cannot "
                "be raised. Give another output.directory, or --fresh to start over.",
                directory->path.text, before->time);
}

Status survey_directory(const Run *run, const Directory *directory, PreviousLaunches *before)
{
    *before = (PreviousLaunches){0};
    if (directory->results != FLOW_RESULTS)
        return OK;
    TRY(agree(run->comm, rank_of(run->comm) == 0 ? survey(run, directory, before) : OK));
    MPI_Bcast(before, sizeof *before, MPI_BYTE, 0, run->comm);
    return OK;
}
