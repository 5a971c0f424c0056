/* Checkpoints, and going on from what earlier launches have left in the directory. */
#include "base/clock.h"
#include "base/ranks.h"
#include "run/flow_run.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static const char *const CHECKPOINTS[] = {CHECKPOINT_FILE, PREVIOUS_CHECKPOINT_FILE};

static void carry_force(Flow *flow, Cargo *cargo)
{
    Force *force = &flow->force;
    if (flow->settings.forcing.kind == UNFORCED)
        return;
    carry_real(cargo, "force/injection", &force->injection);
    if (flow->settings.forcing.kind == CONSTANT_ENERGY)
        carry_real(cargo, "force/energy", &force->energy);
    for (int axis = X; axis <= Z && force->random; axis++)
        carry_modes(cargo, file_path("force/%c", 'x' + axis).text, flow, &force->band.box,
                    force->random, axis);
}

/* All that a run needs, besides its modes, to go on as if it had never stopped. */
static void list_cargo(FlowRun *run, Cargo *cargo)
{
    Flow *flow = run->flow;
    cargo->count = 0;
    carry_real(cargo, "time", &flow->time);
    carry_integer(cargo, "steps", &flow->steps);
    carry_real(cargo, "last_step", &flow->last_step);
    carry_real(cargo, "last_cfl", &flow->last_cfl);
    carry_array(cargo, "residuals",
                (Array){REAL_VALUES, DOUBLE, 1, {field_count(&flow->settings.physics)}},
                run->budget.residuals);
    carry_force(flow, cargo);
    outputs_carry(run, cargo);
}

Status save_checkpoint(FlowRun *run)
{
    if (run->checkpoint_step == run->flow->steps)
        return OK;
    TRY(measure_means(run));
    const double began = clock_seconds();
    TRY(outputs_sync(run));
    Cargo cargo;
    list_cargo(run, &cargo);
    TRY(checkpoint_write(run->flow, &cargo, run->case_text,
                         directory_file(&run->directory, CHECKPOINT_FILE).text,
                         directory_file(&run->directory, PREVIOUS_CHECKPOINT_FILE).text));
    run->checkpoint_step = run->flow->steps;
    const double seconds = clock_seconds() - began;
    run->spent.checkpoints += seconds;
    run->spent.longest_checkpoint = MAX(run->spent.longest_checkpoint, seconds);
    return OK;
}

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

static Status check_same_case(const Run *run, const Directory *directory, bool has_checkpoint)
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
        return OK;
    set_failure_message("%s holds the results of another case: %s. Give another output.directory, "
                        "or --fresh to remove them.",
                        path, failure_message());
    if (has_checkpoint)
        set_failure_message("%s To branch a new run from them, give another output.directory with "
                            "initial.kind=checkpoint initial.path=%s/" CHECKPOINT_FILE,
                            failure_message(), path);
    return BAD_INPUT;
}

/* A launch removes the report as it starts, so one that says "finished" is the last word. */
static Status survey(const Run *run, const Directory *directory, Earlier *earlier)
{
    for (int i = 0; i < COUNT_OF(CHECKPOINTS); i++)
        earlier->has_checkpoint |= file_exists(directory_file(directory, CHECKPOINTS[i]).text);
    TRY(check_same_case(run, directory, earlier->has_checkpoint));

    const FilePath report = directory_file(directory, REPORT_FILE);
    char time[64];
    if (!find_line(report.text, "status: finished", NULL, 0) ||
        !find_line(report.text, "time: ", time, sizeof time))
        return OK;
    earlier->time = strtod(time, NULL);
    earlier->finished = earlier->time >= run->settings->time.end;
    if (earlier->finished || earlier->has_checkpoint)
        return OK;
    return FAIL(BAD_INPUT,
                "%s holds a run that finished at t = %g and has no checkpoint, so time.end cannot "
                "be raised. Give another output.directory, or --fresh to start over.",
                directory->path.text, earlier->time);
}

Status resume_survey(const Run *run, const Directory *directory, Earlier *earlier)
{
    *earlier = (Earlier){0};
    if (directory->results != FLOW_RESULTS)
        return OK;
    TRY(agree(run->comm, rank_of(run->comm) == 0 ? survey(run, directory, earlier) : OK));
    MPI_Bcast(earlier, sizeof *earlier, MPI_BYTE, 0, run->comm);
    return OK;
}

static Status open_verified(MPI_Comm comm, const char *path, Input **input)
{
    Status status = agree(comm, input_open(path, input));
    if (status == OK)
        status = checkpoint_verify(comm, *input);
    if (status != OK) {
        input_close(*input);
        *input = NULL;
    }
    return status;
}

/* Opens the newest checkpoint that is whole. If that is the previous one, `fault` says why. */
static Status open_newest(const FlowRun *run, Input **input, char fault[MESSAGE_SIZE])
{
    MPI_Comm comm = run->run->comm;
    const FilePath newest = directory_file(&run->directory, CHECKPOINT_FILE);
    const FilePath previous = directory_file(&run->directory, PREVIOUS_CHECKPOINT_FILE);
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
    const FilePath aside = directory_file(directory, DAMAGED_CHECKPOINT_FILE);
    if (file_exists(newest.text) && rename(newest.text, aside.text) != 0)
        return cannot_write(aside.text);
    const FilePath previous = directory_file(directory, PREVIOUS_CHECKPOINT_FILE);
    return rename(previous.text, newest.text) == 0 ? OK : cannot_write(newest.text);
}

static Status load(FlowRun *run, const Input *input, const char *fault)
{
    MPI_Comm comm = run->run->comm;
    Flow *flow = run->flow;
    Cargo cargo;
    list_cargo(run, &cargo);
    TRY(checkpoint_read_cargo(comm, input, &cargo));
    if (flow->time > run->settings->time.end)
        return FAIL(BAD_INPUT, "time.end is %g, but %s is already at t = %g",
                    run->settings->time.end, input_path(input), flow->time);
    TRY(checkpoint_read_state(flow, input));
    run->checkpoint_step = flow->steps;
    if (*fault)
        run_say(run->run, "warning: %s; using the checkpoint before it", fault);
    run_say(run->run, "resuming from %s, at step %" PRId64 " and t = %g", input_path(input),
            flow->steps, flow->time);
    return OK;
}

Status resume_flow(FlowRun *run)
{
    MPI_Comm comm = run->run->comm;
    Input *input = NULL;
    char fault[MESSAGE_SIZE] = "";
    TRY(open_newest(run, &input, fault));
    const Status status = load(run, input, fault);
    input_close(input);
    TRY(status);
    return agree(comm, *fault && rank_of(comm) == 0 ? set_damaged_aside(&run->directory) : OK);
}
