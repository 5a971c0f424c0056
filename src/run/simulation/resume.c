#include "run/simulation/resume.h"

#include "platform/base/ranks.h"
#include "run/migration/migration.h"
#include "run/output/checkpoints.h"
#include "run/simulation/changes.h"

#include <inttypes.h>
#include <stdio.h>

static Status open_verified(MPI_Comm comm, const char *path, Input **input)
{
    Status status = agree(comm, migration_open(path, input));
    if (status == OK)
        status = checkpoint_verify(comm, *input);
    if (status != OK) {
        input_close(*input);
        *input = NULL;
    }
    return status;
}

/* Opens the newest checkpoint that is whole. If that is the previous one, `fault` says why. */
static Status open_newest(const Directory *directory, Input **input, char fault[MESSAGE_SIZE])
{
    MPI_Comm comm = directory->comm;
    const FilePath newest = directory_file(directory, CHECKPOINT_FILE);
    const FilePath previous = directory_file(directory, PREVIOUS_CHECKPOINT_FILE);
    const Status status = open_verified(comm, newest.text, input);
    if (status != BAD_INPUT)
        return status;
    snprintf(fault, MESSAGE_SIZE, "%s", failure_message());
    if (open_verified(comm, previous.text, input) == OK)
        return OK;
    return FAIL(BAD_INPUT, "no checkpoint is whole: %s; %s. Give --fresh to start over.", fault,
                failure_message());
}

/* The next checkpoint would otherwise push the damaged one onto the only good one. */
static Status set_damaged_aside(const Directory *directory)
{
    const FilePath newest = directory_file(directory, CHECKPOINT_FILE);
    FilePath aside = directory_file(directory, DAMAGED_CHECKPOINT_FILE);
    TRY(keep_file(newest.text, &aside));
    const FilePath previous = directory_file(directory, PREVIOUS_CHECKPOINT_FILE);
    return rename(previous.text, newest.text) == 0 ? OK : cannot_write(newest.text);
}

static Status check_end(const Case *settings, const Input *input)
{
    double time = 0;
    input_number(input, "time", &time);
    if (time <= settings->time.end)
        return OK;
    return FAIL(BAD_INPUT, "time.end is %g, but %s is already at t = %g", settings->time.end,
                input_path(input), time);
}

Status resume_check(const Directory *directory, const Case *settings)
{
    Input *input = NULL;
    char fault[MESSAGE_SIZE];
    TRY(open_newest(directory, &input, fault));
    const Status status = check_end(settings, input);
    input_close(input);
    return status;
}

static Status load(Outputs *outputs, const Input *input, const char *fault, char **case_text)
{
    MPI_Comm comm = outputs->comm;
    const FlowTime *now = &outputs->flow->now;
    CheckpointContents contents;
    list_checkpoint_contents(outputs, &contents);
    TRY(agree(comm, migration_fill_contents(input, &contents)));
    TRY(checkpoint_read_contents(comm, input, &contents));
    TRY(agree(comm, changes_case_text(outputs->settings, input, now, case_text)));
    outputs->checkpoint_step = now->steps;
    if (*fault)
        log_line(outputs->log, "warning: %s; using the checkpoint before it", fault);
    log_line(outputs->log, "resuming from %s, at step %" PRId64 " and t = %g", input_path(input),
             now->steps, now->time);
    return OK;
}

Status resume_flow(Outputs *outputs, bool may_pass_end, char **case_text)
{
    MPI_Comm comm = outputs->comm;
    Input *input = NULL;
    char fault[MESSAGE_SIZE] = "";
    TRY(open_newest(outputs->directory, &input, fault));
    Status status = may_pass_end ? OK : check_end(outputs->settings, input);
    if (status == OK)
        status = load(outputs, input, fault, case_text);
    input_close(input);
    TRY(status);
    return agree(comm, *fault && rank_of(comm) == 0 ? set_damaged_aside(outputs->directory) : OK);
}
