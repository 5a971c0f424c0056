#include "run/sweep.h"

#include "base/clock.h"
#include "base/meeting.h"
#include "base/ranks.h"
#include "io/directory.h"
#include "run/cost.h"
#include "run/flow.h"
#include "run/stop.h"
#include "run/sweep_schedule.h"
#include "run/sweep_summary.h"
#include "run/words.h"

#include <string.h>

typedef struct {
    const Run *launch;
    const Study *study;
    int first, count; /* the runs of this launch */
    MPI_Comm group;
    MPI_Comm spare; /* the group again, for all_arrive */
    int group_number, group_count;
    double work[MAX_RUNS]; /* from `first` on; 0 for a run that has finished */
    int group_of[MAX_RUNS];
    double next_summary; /* in clock_seconds() */
} Sweep;

/* What became of runs. They are counted on each group's rank 0. */
enum { DONE, BROKEN, LEFT, OUTCOMES };

static Status check_options(const Study *study, SweepOptions options, int ranks)
{
    if (options.index >= study_run_count(study))
        return FAIL(BAD_INPUT, "--index is %d, but the sweep's runs are 0 to %d", options.index,
                    study_run_count(study) - 1);
    if (options.group_size > 0 && ranks % options.group_size != 0)
        return FAIL(BAD_INPUT, "--group-size is %d, which does not divide the launch's %d rank%s",
                    options.group_size, ranks, plural(ranks));
    return OK;
}

typedef Status (*Action)(Sweep *sweep, int number, const Run *run);

/* Acts on run `number` of this launch with this group, and names the run in a failure. */
static Status act_on(Sweep *sweep, int number, Action act)
{
    Case settings;
    TRY(agree(sweep->group, study_case(sweep->study, sweep->first + number, &settings)));
    Run run = *sweep->launch;
    run.comm = sweep->group;
    run.settings = &settings;
    run.label = study_run_name(sweep->study, sweep->first + number);
    const Status status = act(sweep, number, &run);
    return status == OK ? OK : FAIL(status, "%s: %s", run.label, failure_message());
}

/* All groups act side by side. All return the same status, unless a rank has failed alone. */
static Status act_on_all(Sweep *sweep, Action act)
{
    Status status = OK;
    for (int i = sweep->group_number; i < sweep->count && status == OK; i += sweep->group_count) {
        status = act_on(sweep, i, act);
        if (!all_arrive(sweep->spare, status))
            return status;
    }
    return agree(sweep->launch->comm, status);
}

/* A round trip on its own replaces an earlier one, but in a sweep it is a result like a flow's. */
static Status check_same_roundtrip(const Case *settings)
{
    Case earlier;
    const FilePath path = file_path("%s/" CASE_FILE, settings->output.directory);
    TRY(case_read(path.text, NO_OVERRIDES, &earlier));
    if (case_continues(&earlier, settings) == OK)
        return OK;
    return FAIL(BAD_INPUT,
                "%s holds the results of another case: %s. Give another output.directory, or "
                "--fresh to remove them.",
                settings->output.directory, failure_message());
}

static Status survey(Sweep *sweep, int number, const Run *run)
{
    int finished = !run->fresh && rank_of(run->comm) == 0 && has_finished(run->settings);
    MPI_Bcast(&finished, 1, MPI_INT, 0, run->comm);
    if (!finished) {
        sweep->work[number] = MAX(expected_work(run->settings), 1);
        TRY(run_check(run));
        return run->settings->problem == PROBLEM_FLOW ? flow_try_start(run) : OK;
    }
    if (run->settings->problem == PROBLEM_ROUNDTRIP)
        return agree(run->comm, rank_of(run->comm) == 0 ? check_same_roundtrip(run->settings) : OK);
    return run_check_input(run);
}

/* Before any run starts, so that a launch that is killed leaves no old results among the new. */
static Status clear_folder(Sweep *sweep, int number, const Run *run)
{
    (void)sweep, (void)number;
    const Case *settings = run->settings;
    int exists = rank_of(run->comm) == 0 && file_exists(settings->output.directory);
    MPI_Bcast(&exists, 1, MPI_INT, 0, run->comm);
    if (!exists)
        return OK;
    Directory directory;
    Status status = directory_open(run->comm, settings->output.directory, &directory);
    if (status == OK)
        status = directory_claim(&directory, NO_RESULTS, true, start_path(settings));
    directory_close(&directory);
    return status;
}

/* The top is locked only for a moment, since the tasks of a job array share it. */
static Status clear_top(const Sweep *sweep)
{
    Directory top;
    Status status = directory_open(sweep->launch->comm, study_directory(sweep->study), &top);
    if (status == OK)
        status = directory_claim(&top, SWEEP_RESULTS, true, NULL);
    directory_close(&top);
    return status;
}

static Status save_summary_once(const Sweep *sweep)
{
    MPI_Comm comm = sweep->launch->comm;
    return agree(comm, rank_of(comm) == 0 ? summary_save(sweep->study) : OK);
}

static Status prepare(Sweep *sweep)
{
    const Run *launch = sweep->launch;
    Directory top;
    const bool whole = sweep->count == study_run_count(sweep->study);
    TRY(directory_check(launch->comm, study_directory(sweep->study), SWEEP_RESULTS,
                        launch->fresh && whole, NULL, &top));
    TRY(act_on_all(sweep, survey));
    MPI_Allreduce(MPI_IN_PLACE, sweep->work, sweep->count, MPI_DOUBLE, MPI_MAX, launch->comm);
    share_out(sweep->work, sweep->count, sweep->group_count, sweep->group_of);
    if (launch->fresh)
        TRY(act_on_all(sweep, clear_folder));
    if (launch->fresh && whole)
        TRY(clear_top(sweep));
    return save_summary_once(sweep);
}

static Status do_run(Sweep *sweep, int number, const Run *run)
{
    (void)sweep, (void)number;
    return run_case(run);
}

/* A long table is saved less often, to take at most a twentieth of the time. A failure here shows
 * again in the last save. */
static void refresh_summary(Sweep *sweep)
{
    const double began = clock_seconds();
    if (rank_of(sweep->group) != 0 || began < sweep->next_summary)
        return;
    summary_save(sweep->study);
    sweep->next_summary = began + 20 * (clock_seconds() - began);
}

static bool group_is_signalled(const Sweep *sweep)
{
    int signalled = stop_signalled();
    MPI_Allreduce(MPI_IN_PLACE, &signalled, 1, MPI_INT, MPI_MAX, sweep->group);
    return signalled;
}

/* It fails only if a run has failed on some of the group's ranks and left the others waiting. */
static Status take_turns(Sweep *sweep, int outcomes[OUTCOMES])
{
    const bool leads = rank_of(sweep->group) == 0;
    bool stopped = false;
    for (int number = 0; number < sweep->count; number++) {
        if (sweep->group_of[number] != sweep->group_number || sweep->work[number] == 0)
            continue;
        stopped = stopped || group_is_signalled(sweep);
        if (stopped) {
            outcomes[LEFT] += leads;
            continue;
        }
        Status status = act_on(sweep, number, do_run);
        if (!all_arrive(sweep->spare, status))
            return status;
        status = agree(sweep->group, status);
        if (status != OK && leads)
            fprintf(stderr, "%s\n", failure_message());
        stopped = status == STOPPED;
        outcomes[status == OK ? DONE : stopped ? LEFT : BROKEN] += leads;
        refresh_summary(sweep);
    }
    return OK;
}

static Status conclude(const Sweep *sweep, const int outcomes[OUTCOMES])
{
    const FilePath summary = file_path("%s/" SWEEP_FILE, study_directory(sweep->study));
    if (outcomes[LEFT] > 0)
        return FAIL(STOPPED,
                    "the sweep stopped with %d run%s left and %d failed; run it again to "
                    "go on",
                    outcomes[LEFT], plural(outcomes[LEFT]), outcomes[BROKEN]);
    if (outcomes[BROKEN] > 0)
        return FAIL(FAILED, "%d of %d run%s failed; see %s", outcomes[BROKEN], sweep->count,
                    plural(sweep->count), summary.text);
    const bool whole = sweep->count == study_run_count(sweep->study);
    run_say(sweep->launch, "%s has %sfinished; see %s",
            whole ? "the sweep" : study_run_name(sweep->study, sweep->first),
            outcomes[DONE] ? "" : "already ", summary.text);
    return OK;
}

static Status run_groups(Sweep *sweep)
{
    TRY(prepare(sweep));
    int pending = 0;
    for (int number = 0; number < sweep->count; number++)
        pending += sweep->work[number] > 0;
    const int size = rank_count(sweep->group);
    run_say(sweep->launch, "a sweep of %d run%s: %d to do, in %d group%s of %d rank%s",
            study_run_count(sweep->study), plural(study_run_count(sweep->study)), pending,
            sweep->group_count, plural(sweep->group_count), size, plural(size));

    int outcomes[OUTCOMES] = {0};
    TRY(take_turns(sweep, outcomes));
    all_arrive(sweep->launch->comm, OK); /* a group that has run out of work sleeps here */
    MPI_Allreduce(MPI_IN_PLACE, outcomes, OUTCOMES, MPI_INT, MPI_SUM, sweep->launch->comm);
    TRY(save_summary_once(sweep));
    return conclude(sweep, outcomes);
}

Status run_sweep(const Run *launch, const Study *study, SweepOptions options)
{
    const int ranks = rank_count(launch->comm);
    TRY(check_options(study, options, ranks));
    const int size = options.group_size > 0 ? options.group_size : ranks;
    Sweep sweep = {.launch = launch,
                   .study = study,
                   .first = options.index == ALL_RUNS ? 0 : options.index,
                   .count = options.index == ALL_RUNS ? study_run_count(study) : 1,
                   .group_number = rank_of(launch->comm) / size,
                   .group_count = ranks / size};
    MPI_Comm_split(launch->comm, sweep.group_number, 0, &sweep.group);
    MPI_Comm_dup(sweep.group, &sweep.spare);
    const Status status = run_groups(&sweep);
    MPI_Comm_free(&sweep.spare);
    MPI_Comm_free(&sweep.group);
    return status;
}
