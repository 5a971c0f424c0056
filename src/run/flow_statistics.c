/* statistics.h5 */
#include "base/ranks.h"
#include "run/flow_run.h"
#include "statistics/statistics.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

Bytes statistics_output_bytes(const Case *settings, int ranks)
{
    if (settings->output.statistics_every == NEVER)
        return (Bytes){0};
    Sample sample;
    statistics_list(&settings->flow, &sample);
    Bytes bytes = statistics_bytes(&settings->flow, ranks);
    bytes.host += sample.width * sizeof(double) + history_bytes(&sample);
    return bytes;
}

static bool keeps_history(const FlowRun *run)
{
    return rank_of(run->run->comm) == 0;
}

/* A damaged file is no reason to give up a run, nor to destroy what is left of the file. */
static Status set_aside(FlowRun *run)
{
    History *history = &run->history;
    const FilePath aside = directory_file(&run->directory, DAMAGED_STATISTICS_FILE);
    run_say(run->run, "warning: %s; it is now %s", failure_message(), aside.text);
    if (rename(history->path.text, aside.text) != 0)
        return cannot_write(aside.text);
    return history_open(history, 0, 0);
}

static Status open_history(FlowRun *run, int64_t count)
{
    History *history = &run->history;
    *history = (History){.path = directory_file(&run->directory, STATISTICS_FILE),
                         .case_text = run->case_text,
                         .sample = &run->sample};
    const Status status = history_open(history, count, run->flow->time);
    TRY(status == BAD_INPUT ? set_aside(run) : status);
    if (history->saved < count)
        run_say(run->run, "warning: %s has lost %" PRId64 " of its %" PRId64 " rows",
                history->path.text, count - history->saved, count);
    return OK;
}

static Status roll_back(FlowRun *run, int64_t *count)
{
    if (run->settings->output.statistics_every == NEVER)
        return OK;
    MPI_Comm comm = run->run->comm;
    statistics_list(&run->settings->flow, &run->sample);
    run->sample.values = calloc(run->sample.width, sizeof(double));
    TRY(agree(comm, run->sample.values ? OK : FAIL(FAILED, "out of host memory for statistics")));
    TRY(agree(comm, keeps_history(run) ? open_history(run, *count) : OK));
    *count = run->history.saved;
    MPI_Bcast(count, 1, MPI_INT64_T, 0, comm);
    return OK;
}

static Status write_row(FlowRun *run, int64_t number)
{
    (void)number;
    TRY(statistics_measure(run->flow, &run->means, &run->sample));
    return agree(run->run->comm, keeps_history(run) ? history_append(&run->history) : OK);
}

static Status sync_rows(FlowRun *run)
{
    return agree(run->run->comm, history_save(&run->history));
}

/* Rows are left waiting only by a failure, and they may show what led to it. */
void statistics_close(FlowRun *run)
{
    char message[MESSAGE_SIZE];
    snprintf(message, sizeof message, "%s", failure_message());
    history_save(&run->history);
    set_failure_message("%s", message);
    history_close(&run->history);
    free(run->sample.values);
}

const Writer statistics_writer = {"statistics", offsetof(Case, output.statistics_every), roll_back,
                                  write_row, sync_rows};
