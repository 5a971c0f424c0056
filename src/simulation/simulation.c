#include "simulation/simulation.h"

#include "base/clock.h"
#include "base/ranks.h"
#include "output/checkpoints.h"
#include "output/outputs.h"
#include "output/records.h"
#include "output/series.h"
#include "run/outcome.h"
#include "simulation/changes.h"
#include "simulation/resume.h"
#include "solver/kinds.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

Bytes flow_run_bytes(const Case *settings, DeviceKind device, int ranks)
{
    const Bytes solver = solver_for(settings)->bytes(settings, device, ranks);
    const Bytes outputs = outputs_bytes(settings, device, ranks);
    return (Bytes){solver.device + outputs.device, solver.host + outputs.host};
}

static Status create_solver(Simulation *self)
{
    const Run *run = self->run;
    const Solver base = {.ops = solver_for(run->settings),
                         .comm = run->comm,
                         .device = run->device,
                         .settings = run->settings,
                         .log = run_log(run)};
    TRY(report_create(run->comm, run->device, &self->report));
    TRY(base.ops->create(&base, self->report, &self->solver));
    if (report_warning(self->report))
        run_say(run, "%s", report_warning(self->report));
    return OK;
}

void simulation_release(Simulation *self)
{
    outputs_close(&self->outputs);
    if (self->solver)
        self->solver->ops->destroy(self->solver);
    report_destroy(self->report);
    free(self->case_text);
    directory_close(&self->directory);
}

static Status find_previous_launches(const Run *run, Directory *directory, PreviousLaunches *before)
{
    *before = (PreviousLaunches){0};
    if (run->writes_nothing)
        return OK;
    TRY(directory_check(run->comm, run->settings->output.directory, FLOW_RESULTS, run->fresh,
                        start_path(run->settings), directory));
    return survey_directory(run, directory, before);
}

static Status check_not_driven(const Case *settings, const PreviousLaunches *before)
{
    if (!before->is_driven || before->finished)
        return OK;
    return FAIL(BAD_INPUT,
                "%s holds a run that a program drove with set_force, and whorl run lacks that "
                "force. Go on from that program, branch a new run with initial.kind=checkpoint, "
                "or give --fresh to start over.",
                settings->output.directory);
}

Status flow_has_finished(const Run *run, bool *finished)
{
    Directory directory;
    PreviousLaunches before;
    TRY(find_previous_launches(run, &directory, &before));
    *finished = before.finished;
    return check_not_driven(run->settings, &before);
}

/* A run that has a checkpoint no longer needs the file that it started from. */
Status flow_check(const Run *run)
{
    const SolverOps *solver = solver_for(run->settings);
    TRY(agree(run->comm, solver->check(run->settings, run->device)));
    Directory directory;
    PreviousLaunches before;
    TRY(find_previous_launches(run, &directory, &before));
    if (before.finished)
        return OK;
    if (solver->check_inputs)
        TRY(solver->check_inputs(run->comm, run->settings));
    return before.has_checkpoint ? OK : solver->check_start(run->comm, run->settings);
}

Status flow_check_beginning(const Run *run)
{
    Directory directory;
    PreviousLaunches before;
    TRY(find_previous_launches(run, &directory, &before));
    if (before.has_checkpoint)
        return resume_check(&directory, run->settings);
    const FlowSettings *settings = &run->settings->flow;
    if (settings->forcing.kind != CONSTANT_POWER && settings->forcing.kind != CONSTANT_ENERGY)
        return OK;
    Run quiet = *run;
    quiet.quiet = true;
    Simulation trial = {.run = &quiet, .settings = run->settings};
    Status status = create_solver(&trial);
    if (status == OK)
        status = trial.solver->ops->start(trial.solver, trial.report);
    simulation_release(&trial);
    return status;
}

static Status start(Simulation *self)
{
    TRY(agree(self->run->comm, changes_case_text(self->settings, NULL, NULL, &self->case_text)));
    return self->solver->ops->start(self->solver, self->report);
}

static Status resume(Simulation *self)
{
    TRY(resume_flow(&self->outputs, self->has_caller, &self->case_text));
    return self->solver->ops->resume ? self->solver->ops->resume(self->solver, self->report) : OK;
}

static void warn_of_late_families(const Simulation *self)
{
    const Case *settings = self->settings;
    for (int i = 0; i < particle_family_count(settings->particles); i++) {
        const ParticleFamily *family = &settings->particles[i];
        if (family->from > settings->time.end && !same_time(family->from, settings->time.end))
            run_say(self->run,
                    "warning: particles.%s.from is %g, after time.end, so that family is released "
                    "only if the run is extended",
                    family->name, family->from);
    }
}

/* All that can fail for lack of memory comes before anything is removed or written. */
static Status prepare(Simulation *self, const PreviousLaunches *before)
{
    TRY(create_solver(self));
    outputs_init(&self->outputs, self->solver, self->run->writes_nothing ? NULL : &self->directory);
    TRY(before->has_checkpoint ? resume(self) : start(self));
    warn_of_late_families(self);
    return outputs_prepare(&self->outputs, self->case_text);
}

static Status claim_directory(Simulation *self, const PreviousLaunches *before)
{
    MPI_Comm comm = self->run->comm;
    TRY(directory_claim(&self->directory, FLOW_RESULTS, self->run->fresh,
                        start_path(self->settings)));
    if (self->directory.results == FLOW_RESULTS && !before->has_checkpoint)
        run_say(self->run, "the unfinished run in %s has no checkpoint, so it starts again",
                self->directory.path.text);
    if (before->is_format_1)
        TRY(series_migrate(&self->outputs));
    TRY(agree(comm,
              rank_of(comm) == 0 ? outcome_remove(&self->directory, run_log(self->run)) : OK));
    return run_begin_record(self->run, &self->directory, self->case_text);
}

static Status open_directory(const Run *run, Simulation *self, PreviousLaunches *before)
{
    *self = (Simulation){.run = run, .settings = run->settings, .began = clock_seconds()};
    *before = (PreviousLaunches){0};
    if (run->writes_nothing)
        return OK;
    TRY(directory_open(run->comm,
                       run->directory ? run->directory : self->settings->output.directory,
                       &self->directory));
    return run->fresh ? OK : survey_directory(run, &self->directory, before);
}

static Status begin(Simulation *self, const PreviousLaunches *before)
{
    TRY(prepare(self, before));
    if (!self->run->writes_nothing)
        TRY(claim_directory(self, before));
    TRY(outputs_open(&self->outputs));
    self->steps = steps_begin(&self->outputs);
    self->start_seconds = clock_seconds() - self->began;
    return OK;
}

Status simulation_begin(const Run *run, Simulation *self)
{
    PreviousLaunches before;
    TRY(open_directory(run, self, &before));
    if (before.finished && !before.has_checkpoint)
        return FAIL(BAD_INPUT,
                    "%s holds a finished run with no checkpoint to go on from. Give another "
                    "output.directory, or start afresh.",
                    self->directory.path.text);
    self->has_caller = true;
    if (before.is_driven)
        run_say(run, "note: this run was driven by set_force, and has no such force until that is "
                     "called again");
    return begin(self, &before);
}

Status simulation_note_force(Simulation *self)
{
    if (self->run->writes_nothing || changes_have_force(self->case_text))
        return OK;
    Outputs *outputs = &self->outputs;
    const Status status = changes_add_force(self->solver->now, &self->case_text);
    outputs->case_text = outputs->history.case_text = self->case_text;
    outputs->checkpoint_step = -1;
    TRY(agree(self->run->comm, status));
    return directory_save_case(&self->directory, self->case_text, run_log(self->run));
}

/* The first step counts only if it is alone. */
static double seconds_per_step(const Simulation *self)
{
    double seconds = self->steps.count > 1
                         ? self->steps.other_seconds / (double)(self->steps.count - 1)
                         : self->steps.first_seconds;
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, self->run->comm);
    return seconds;
}

static Status save_report(const Simulation *self, Status outcome)
{
    Report *report = self->report;
    changes_report(self->case_text, report);
    report_integer(report, "steps", self->solver->now->steps);
    report_number(report, "time", self->solver->now->time);
    report_integer(report, "steps_this_launch", self->steps.count);
    report_integer(report, "stages_per_step", scheme_stage_count(self->settings->flow.scheme));
    report_number(report, "seconds_per_step", seconds_per_step(self));
    if (self->outputs.means_step == self->solver->now->steps) {
        NamedMeans means;
        self->solver->ops->list_means(self->solver, &means);
        report_number(report, "energy", named_mean(&means, "energy"));
        report_number(report, "dissipation", named_mean(&means, "dissipation"));
    }
    report_timer(report, "total", clock_seconds() - self->began);
    report_timer(report, "start", self->start_seconds);
    report_timer(report, "steps", self->steps.first_seconds + self->steps.other_seconds);
    outputs_report(&self->outputs, report);
    return run_end_record(self->run, &self->directory, report, outcome);
}

static Status advance(void *context)
{
    Simulation *self = context;
    return advance_flow(&self->outputs, &self->steps, &(Goal){.until = self->settings->time.end});
}

/* An output that cannot be written is no reason to lose the steps since the last checkpoint. */
static void salvage(Simulation *self, char message[MESSAGE_SIZE])
{
    int wanted = self->outputs.writer_failed;
    MPI_Allreduce(MPI_IN_PLACE, &wanted, 1, MPI_INT, MPI_MIN, self->run->comm);
    if (!wanted)
        return;
    const size_t length = strlen(message);
    if (length > 0 && message[length - 1] == '.')
        message[length - 1] = '\0';
    if (salvage_checkpoint(&self->outputs) == OK)
        set_failure_message(
            "%s. With that mended, the same case goes on from a checkpoint of t = %g", message,
            self->solver->now->time);
    else
        set_failure_message("%s. A last checkpoint failed too: %s", message, failure_message());
    snprintf(message, MESSAGE_SIZE, "%s", failure_message());
}

/* The first failure keeps its message, whatever else cannot be written after it. */
Status simulation_conclude(Simulation *self, Status outcome)
{
    MPI_Comm comm = self->run->comm;
    const FlowTime *now = self->solver->now;
    char message[MESSAGE_SIZE];
    snprintf(message, sizeof message, "%s", failure_message());
    salvage(self, message);
    if (finish_records(&self->outputs) != OK && (outcome == OK || outcome == STOPPED)) {
        outcome = FAILED;
        snprintf(message, sizeof message, "%s", failure_message());
    }

    Status saved =
        agree(comm, rank_of(comm) == 0 ? outcome_save(&self->directory, outcome, now->time) : OK);
    if (saved == OK) {
        set_failure_message("%s", message);
        saved = save_report(self, outcome);
    }
    if (outcome != OK)
        return FAIL(outcome, "%s", message);
    TRY(saved);
    run_say(self->run, "finished at t = %g after %" PRId64 " steps; the results are in %s",
            now->time, now->steps, self->directory.path.text);
    return OK;
}

static void say_finished(const Simulation *self, const PreviousLaunches *before)
{
    if (*before->change)
        run_say(self->run, "warning: %s, and no step is left for that to change", before->change);
    run_say(self->run,
            "%s has already finished, at t = %g. Raise time.end to go on, or give --fresh to "
            "start over.",
            self->directory.path.text, before->time);
}

static Status conclude(void *context, Status outcome)
{
    return simulation_conclude(context, outcome);
}

static Status run_in_directory(const Run *run, Simulation *self)
{
    PreviousLaunches before;
    TRY(open_directory(run, self, &before));
    if (before.finished) {
        if (rank_of(run->comm) == 0)
            series_restore(&self->directory, run_log(run));
        say_finished(self, &before);
        return OK;
    }
    TRY(check_not_driven(self->settings, &before));
    TRY(begin(self, &before));
    return run_guarded(run, advance, conclude, self);
}

Status run_flow(const Run *run)
{
    Simulation self;
    const Status status = run_in_directory(run, &self);
    simulation_release(&self);
    return status;
}
