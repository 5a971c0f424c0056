/* What the parts of the flow runner share. Every call here is collective, and all ranks return the
 * same status. */
#pragma once

#include "io/checkpoint.h"
#include "io/directory.h"
#include "io/history.h"
#include "io/report.h"
#include "io/series.h"
#include "run/run.h"
#include "statistics/budget.h"

enum { MAX_WRITERS = 8 };

/* How far an output has come. Checkpoints carry it. */
typedef struct {
    int64_t records;
    int64_t last_step; /* of the last record; -1 before the first */
} Written;

typedef struct {
    const Run *run;
    const Case *settings;
    char *case_text;
    Directory directory;
    Report *report;
    Flow *flow;

    Means means;        /* of the state after `means_step` steps */
    int64_t means_step; /* -1 before any */
    Budget budget;
    bool has_warned; /* of too low a resolution */

    Written written[MAX_WRITERS];
    double next[MAX_WRITERS + 1]; /* the time of each output's next record, and the checkpoint's */
    Series series;                /* on rank 0 */
    Sample sample;                /* of the statistics */
    History history;              /* on rank 0 */
    int64_t checkpoint_step;      /* of the last checkpoint; -1 before any */

    /* In seconds, on this rank and in this launch. */
    struct {
        double start, first_step, steps, means, checkpoints;
        double outputs[MAX_WRITERS];
        double longest_checkpoint;
    } spent;
    int64_t steps_taken; /* in this launch */
} FlowRun;

/* ---- flow_outputs.c ---- */

/* An output that gains a record at an interval of simulation time. A new one takes a Writer, a row
 * in flow_outputs.c's table, and one in directory.c's. */
typedef struct {
    const char *name; /* in the timers and the checkpoint */
    size_t every;     /* the offset of its interval in a Case */
    /* Starts a launch, also if the interval is NEVER: removes all but the first `records`, which a
     * checkpoint vouches for. It may lower the count if some have gone missing. */
    Status (*roll_back)(FlowRun *run, int64_t *records);
    /* Writes record `number`. The state is finite, and run->means are its means. */
    Status (*write)(FlowRun *run, int64_t number);
    /* Makes the records safe on the disk, before a checkpoint counts them; NULL if `write` does. */
    Status (*sync)(FlowRun *run);
} Writer;

extern const Writer series_writer, snapshot_writer, statistics_writer, slices_writer;

/* Brings run->means up to date. It is FAILED if the state is not finite. */
Status measure_means(FlowRun *run);

/* Sets the outputs to "nothing written", for a checkpoint to overrule. */
void outputs_reset(FlowRun *run);
/* Rolls the files back to run->written, and plans the next records. */
Status outputs_open(FlowRun *run);
/* Where the next step must stop short. */
double outputs_landing(const FlowRun *run);
/* Writes what is due at the present time: at t = 0 and at time.end, everything. */
Status outputs_write_due(FlowRun *run);
Status outputs_sync(FlowRun *run);
void outputs_carry(FlowRun *run, Cargo *cargo);
void outputs_report(const FlowRun *run);

/* ---- flow_statistics.c and flow_slices.c; none of these is collective ---- */

/* What each takes on the fullest rank, beside the flow. */
Bytes statistics_output_bytes(const Case *settings, int ranks);
Bytes slices_output_bytes(const Case *settings);
void statistics_close(FlowRun *run);

/* ---- flow_start.c ---- */

/* Finds what is wrong with the file that a case starts from, if it has one. */
Status start_check(const Run *run);
Status start_flow(FlowRun *run);

/* ---- flow_spectrum.c ---- */

Status spectrum_check(const Run *run);
Status start_from_spectrum(FlowRun *run);
/* Gives a start without a magnetic field the one of `initial.magnetic`. */
Status seed_magnetic_field(FlowRun *run);

/* ---- flow_resume.c ---- */

/* What earlier launches have left in the directory. */
typedef struct {
    bool finished; /* at `time`, which is time.end or later */
    double time;
    bool has_checkpoint;
} Earlier;

/* Refuses the results of another case, or of a newer format. It changes nothing. */
Status resume_survey(const Run *run, const Directory *directory, Earlier *earlier);
/* Loads the newest checkpoint that is whole. With none, it is BAD_INPUT and changes nothing. */
Status resume_flow(FlowRun *run);
/* Writes a checkpoint, unless this step has one. */
Status save_checkpoint(FlowRun *run);

/* ---- flow_steps.c ---- */

/* Steps to time.end, or else to a checkpoint and STOPPED, with the reason as its message. */
Status advance_flow(FlowRun *run);
