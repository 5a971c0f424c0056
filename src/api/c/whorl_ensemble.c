/* The flows of a sweep, in the batches that `whorl run` would make of them. */
#include "api/c/driven.h"
#include "api/c/whorl_flow.h"
#include "io/directory/directory.h"
#include "platform/base/batch.h"
#include "platform/base/clock.h"
#include "platform/base/gate.h"
#include "platform/base/ranks.h"
#include "run/sweep/batches.h"
#include "run/sweep/launch.h"
#include "run/sweep/summary.h"

#include <stdlib.h>
#include <string.h>

/* Runs that step together, or one by itself. */
typedef struct {
    const int *runs;
    RunBatch *batch; /* or NULL */
} Party;

struct WhorlEnsemble {
    Sweep *sweep;
    Device device;
    bool writes;
    int count, party_count;
    WhorlFlow *flows[MAX_RUNS];
    int runs[MAX_RUNS]; /* in the parties' order */
    Party parties[MAX_RUNS];
};

static Status check_same_arrays(const Sweep *sweep, const Case *first)
{
    for (int run = 1; run < sweep_run_count(sweep); run++) {
        Case settings;
        TRY(sweep_case(sweep, run, &settings));
        if (memcmp(settings.flow.grid.n, first->flow.grid.n, sizeof first->flow.grid.n) != 0 ||
            settings.flow.grid.is_2d != first->flow.grid.is_2d ||
            settings.flow.precision != first->flow.precision)
            return FAIL(
                BAD_INPUT,
                "an ensemble's runs must share a grid and a precision, but %s and %s do not",
                sweep_run_name(sweep, 0), sweep_run_name(sweep, run));
    }
    return OK;
}

static Status open_party(WhorlEnsemble *self, MPI_Comm comm, Request request, const int *runs,
                         int count)
{
    Party *party = &self->parties[self->party_count++];
    party->runs = runs;
    if (count > 1)
        TRY(batch_open(&self->device, count, &party->batch));
    for (int i = 0; i < count; i++) {
        request.run = runs[i];
        if (party->batch)
            request.device = batch_device(party->batch, i);
        const Status status = driven_open(comm, &request, &self->flows[runs[i]]);
        if (status != OK)
            return FAIL(status, "%s: %s", sweep_run_name(self->sweep, runs[i]), failure_message());
    }
    return OK;
}

/* All the runs are held at once, so the memory limits no batch. */
static Status open_flows(WhorlEnsemble *self, MPI_Comm comm, const Request *request, int limit)
{
    const BatchSite site = {self->device.kind, self->device.model, 1, limit, {SIZE_MAX, SIZE_MAX}};
    LikeRuns batches[self->count];
    int count = 0;
    for (int run = 0; run < self->count; run++)
        self->runs[run] = run;
    TRY(list_batches(self->sweep, &site, self->runs, self->count, batches, &count));
    for (const LikeRuns *batch = batches; batch < batches + count; batch++)
        for (int done = 0; done < batch->count; done += batch->members)
            TRY(open_party(self, comm, *request, self->runs + batch->first + done,
                           MIN(batch->members, batch->count - done)));
    return OK;
}

static Status prepare(WhorlEnsemble *self, MPI_Comm comm, Request request, int limit)
{
    TRY(driven_read(&request, &self->sweep));
    const Sweep *sweep = request.sweep = self->sweep;
    if (!sweep_is_given(sweep))
        return FAIL(BAD_INPUT, "%s: an ensemble takes a case with a sweep", request.name);
    Case first;
    TRY(sweep_case(sweep, 0, &first));
    TRY(check_same_arrays(sweep, &first));
    TRY(driven_open_device(comm, first.device, &self->device));
    const bool writes = request.flags & WHORL_FLOW_WRITE;
    const bool is_fresh = request.flags & WHORL_FLOW_FRESH;
    Directory top;
    if (writes)
        TRY(directory_check(comm, sweep_directory(sweep), SWEEP_RESULTS, is_fresh, NULL, &top));
    self->count = sweep_run_count(sweep);
    TRY(open_flows(self, comm, &request, limit));
    if (writes && is_fresh)
        TRY(sweep_clear_top(comm, sweep));
    self->writes = writes;
    return writes ? summary_save(sweep, (Log){0}) : OK;
}

/* The first failure stands. */
static Status release(WhorlEnsemble *self, Status status)
{
    char message[MESSAGE_SIZE];
    memcpy(message, failure_message(), sizeof message);
    for (int run = 0; run < self->count; run++) {
        const Status closed = driven_close(self->flows[run], false);
        if (status == OK && closed != OK) {
            status = FAIL(closed, "%s: %s", sweep_run_name(self->sweep, run), failure_message());
            memcpy(message, failure_message(), sizeof message);
        }
    }
    const Status saved = self->writes ? summary_save(self->sweep, (Log){0}) : OK;
    for (int i = 0; i < self->party_count; i++)
        batch_close(self->parties[i].batch);
    device_close(&self->device);
    sweep_destroy(self->sweep);
    free(self);
    return status == OK ? saved : FAIL(status, "%s", message);
}

static Status create(MPI_Comm comm, const Request *request, int limit, WhorlEnsemble **created)
{
    if (!created)
        return FAIL(BAD_INPUT, "the place for the ensemble is NULL");
    *created = NULL;
    TRY(check_communicator(comm));
    if (rank_count(comm) > 1)
        return FAIL(BAD_INPUT,
                    "an ensemble takes one rank, not %d; give each rank MPI_COMM_SELF and a sweep "
                    "of its own",
                    rank_count(comm));
    if (limit < 0)
        return FAIL(BAD_INPUT, "batch is %d, but must not be negative", limit);
    WhorlEnsemble *self = calloc(1, sizeof *self);
    if (!self)
        return FAIL(FAILED, "out of host memory");
    const Status status = prepare(self, comm, *request, limit);
    if (status != OK)
        return release(self, status);
    *created = self;
    return OK;
}

WhorlFlowStatus whorl_ensemble_open(MPI_Comm comm, const char *path, const char *yaml,
                                    const char *const *overrides, unsigned flags, int batch,
                                    WhorlEnsemble **ensemble)
{
    GATE(NULL);
    forget_warnings();
    const Request request = {yaml ? "case" : path, yaml, overrides, .flags = flags};
    return (WhorlFlowStatus)create(comm, &request, batch, ensemble);
}

WhorlFlowStatus whorl_ensemble_close(WhorlEnsemble *ensemble)
{
    GATE(ensemble ? &ensemble->device : NULL);
    forget_warnings();
    return (WhorlFlowStatus)(ensemble ? release(ensemble, OK) : OK);
}

WhorlFlow *whorl_ensemble_flow(const WhorlEnsemble *ensemble, int run)
{
    return run >= 0 && run < ensemble->count ? ensemble->flows[run] : NULL;
}

const char *whorl_ensemble_name(const WhorlEnsemble *ensemble, int run)
{
    return whorl_ensemble_flow(ensemble, run) ? sweep_run_name(ensemble->sweep, run) : NULL;
}

const char *whorl_ensemble_key(const WhorlEnsemble *ensemble, int key)
{
    const Sweep *sweep = ensemble->sweep;
    return key >= 0 && key < sweep_key_count(sweep) ? sweep_key(sweep, key) : NULL;
}

const char *whorl_ensemble_value(const WhorlEnsemble *ensemble, int run, int key)
{
    return whorl_ensemble_flow(ensemble, run) && whorl_ensemble_key(ensemble, key)
               ? sweep_value(ensemble->sweep, run, key)
               : NULL;
}

typedef struct {
    WhorlEnsemble *ensemble;
    const Party *party;
    bool one_step;
    const double *until;
    double deadline;
    bool is_interrupted;
} Move;

static int is_late(void *context)
{
    return clock_seconds() >= ((const Move *)context)->deadline;
}

static void move_flow(void *context, int member)
{
    Move *move = context;
    WhorlFlow *flow = move->ensemble->flows[move->party->runs[member]];
    const double until = move->until ? *move->until : whorl_flow_end(flow);
    const Goal goal = {.until = until, .has_caller = true, .interrupts = is_late, .context = move};
    if (*flow->failure)
        return;
    if (move->one_step)
        driven_step(flow);
    else if (driven_advance(flow, &goal) == STOPPED)
        move->is_interrupted = true;
}

static Status name_failures(const WhorlEnsemble *self)
{
    int count = 0;
    int first = 0;
    for (int run = self->count - 1; run >= 0; run--)
        if (*self->flows[run]->failure) {
            count++;
            first = run;
        }
    if (count == 0)
        return OK;
    return FAIL(FAILED, "%d of %d runs failed, and the others went on. %s: %s", count, self->count,
                sweep_run_name(self->sweep, first), self->flows[first]->failure);
}

static Status move_all(Move move, double seconds)
{
    const WhorlEnsemble *self = move.ensemble;
    GATE(self ? &self->device : NULL);
    forget_warnings();
    if (!self)
        return FAIL(BAD_INPUT, "the ensemble is NULL");
    for (int run = 0; run < self->count && move.until; run++)
        if (driven_check_until(self->flows[run], *move.until) != OK)
            return FAIL(BAD_INPUT, "%s: %s", sweep_run_name(self->sweep, run), failure_message());
    for (move.party = self->parties; move.party < self->parties + self->party_count; move.party++) {
        move.deadline = clock_seconds() + seconds / self->party_count;
        if (move.party->batch)
            batch_work(move.party->batch, move_flow, &move);
        else
            move_flow(&move, 0);
    }
    return move.is_interrupted ? FAIL(STOPPED, "interrupted") : name_failures(self);
}

WhorlFlowStatus whorl_ensemble_step(WhorlEnsemble *ensemble)
{
    return (WhorlFlowStatus)move_all((Move){ensemble, .one_step = true}, 0);
}

WhorlFlowStatus whorl_ensemble_advance(WhorlEnsemble *ensemble, const double *until, double seconds)
{
    return (WhorlFlowStatus)move_all((Move){ensemble, .until = until}, seconds);
}
