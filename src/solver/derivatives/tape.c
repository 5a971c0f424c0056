#include "solver/derivatives/tape.h"

#include "platform/base/ranks.h"

#include <stdlib.h>

void linearisation_drop(Linearisation *equations)
{
    if (equations && --equations->users == 0)
        free(equations);
}

static size_t random_bytes(const Flow *flow)
{
    const int count = flow->force.random ? component_count(&flow->settings.physics) : 0;
    return count * modes_per_field(&flow->force.band.box) * complex_bytes(flow->settings.precision);
}

size_t taped_bytes(const Flow *flow)
{
    return flow_state_bytes(flow) + random_bytes(flow);
}

static void destroy(Snapshot *snapshot)
{
    if (snapshot)
        pool_release(&snapshot->pool);
    free(snapshot);
}

static Status take(Tapes *tapes, Snapshot **taken)
{
    const Flow *flow = tapes->flow;
    Snapshot *snapshot = tapes->spare;
    if (!snapshot) {
        if ((snapshot = calloc(1, sizeof *snapshot))) {
            snapshot->pool.device = flow->device;
            snapshot->state = pool_take(&snapshot->pool, taped_bytes(flow));
        }
        const Status status = agree(flow->comm, snapshot ? snapshot->pool.status
                                                         : FAIL(BAD_INPUT, "out of host memory"));
        if (status != OK || !snapshot) {
            destroy(snapshot);
            return status == OK ? FAILED : status;
        }
    }
    tapes->spare = snapshot->next;
    tapes->used++;
    *taken = snapshot;
    return OK;
}

static void give_back(Tapes *tapes, Snapshot **snapshot)
{
    if (!*snapshot)
        return;
    (*snapshot)->next = tapes->spare;
    tapes->spare = *snapshot;
    tapes->used--;
    *snapshot = NULL;
}

/* Others may have taken the memory that was free. Then the tapes make do with what they have. */
static Status store(Tapes *tapes, const Flow *flow, TapedStep *step)
{
    const Status status = step->before ? OK : take(tapes, &step->before);
    if (status != OK) {
        tapes->limit = tapes->used;
        return status == BAD_INPUT ? OK : status;
    }
    char *to = step->before->state;
    TRY(flow_copy(tapes->flow, to, flow->state));
    return flow->force.random ? device_copy(flow->device, to + flow_state_bytes(flow),
                                            flow->force.random, random_bytes(flow))
                              : OK;
}

/* The count of steps is not known, so whenever the memory is full, every other state goes. A
 * quarter of it is left for the way back. */
static bool keeps(Tapes *tapes, int64_t step)
{
    while (step % tapes->stride == 0 && 4 * (tapes->used + 1) > 3 * tapes->limit) {
        tapes->stride *= 2;
        for (Tape *tape = tapes->newest; tape; tape = tape->next)
            for (int64_t i = 1; i < tape->count; i++)
                if (i % tapes->stride != 0)
                    give_back(tapes, &tape->steps[i].before);
    }
    return step % tapes->stride == 0;
}

static Status make_room(const Flow *flow, Tape *tape)
{
    TapedStep *steps = realloc(tape->steps, (2 * tape->capacity + 16) * sizeof *steps);
    if (steps) {
        tape->steps = steps;
        tape->capacity = 2 * tape->capacity + 16;
    }
    return agree(flow->comm, steps ? OK : FAIL(FAILED, "out of host memory for the steps"));
}

static Status record(void *context, StageEvent *event)
{
    Tapes *tapes = context;
    Tape *tape = tapes->newest;
    const Flow *flow = tapes->flow;
    if (event->moment == AFTER_STEP)
        tape->steps[tape->count - 1].start.last_step = flow->now.last_step;
    if (event->moment != BEFORE_STEP)
        return OK;
    if (tape->count == tape->capacity)
        TRY(make_room(flow, tape));
    TapedStep *step = &tape->steps[tape->count++];
    *step = (TapedStep){flow->now, flow->control.unsettled_walls, NULL};
    if (tape->count == 1)
        TRY(take(tapes, &step->before));
    return step->before || keeps(tapes, tape->count - 1) ? store(tapes, flow, step) : OK;
}

static Status keep_force(Tapes *tapes, Tape *tape)
{
    const Flow *flow = tapes->flow;
    tape->force = flow->force.added;
    if (tape->force.acts)
        TRY(take(tapes, &tape->force_fields));
    for (int i = 0; i < flow->system.field_count && tape->force.acts; i++) {
        const void **field = &tape->force.source.fields[i];
        void *kept = flow_field(flow, tape->force_fields->state, i);
        if (!*field)
            continue;
        TRY(device_copy(flow->device, kept, *field, flow_field_bytes(flow)));
        *field = kept;
    }
    return OK;
}

static Status keep_conditions(const Flow *flow, Tape *tape)
{
    const WallMemory *present = wall_memory(flow);
    const size_t bytes = trace_bytes(flow) * flow->system.field_count;
    WallMemory *own = tape->walls = malloc(sizeof *own);
    tape->traces.device = flow->device;
    if (own) {
        *own = *present;
        own->patterns = pool_take(&tape->traces, bytes);
        own->met = pool_take(&tape->traces, bytes);
        own->wanted = pool_take(&tape->traces, bytes);
    }
    TRY(agree(flow->comm, own ? tape->traces.status : FAIL(FAILED, "out of host memory")));
    return own ? device_copy(flow->device, own->patterns, present->patterns, bytes) : FAILED;
}

/* The flow may have made its terms and its formulas anew. */
static WallMemory *renew_conditions(const Flow *flow, WallMemory *own)
{
    const WallMemory *present = wall_memory(flow);
    own->terms = present->terms;
    own->term_bytes = present->term_bytes;
    own->factor_place = 0;
    own->has_traces = false;
    for (int i = 0; i < flow->system.field_count; i++)
        for (int wall = LOWER; wall <= UPPER; wall++)
            own->on_walls[i][wall].formula = present->on_walls[i][wall].formula;
    return own;
}

Status tapes_record(Tapes *tapes, Linearisation *equations, double memory)
{
    Flow *flow = tapes->flow;
    TRY(tapes_collect(tapes));
    tapes->limit = (int64_t)fmin(memory / (double)MAX(taped_bytes(flow), 1), 1e15);
    MPI_Allreduce(MPI_IN_PLACE, &tapes->limit, 1, MPI_INT64_T, MPI_MIN, flow->comm);
    Tape *tape = calloc(1, sizeof *tape);
    if (agree(flow->comm, tape ? OK : FAIL(FAILED, "out of host memory")) != OK || !tape) {
        free(tape);
        return FAILED;
    }
    *tape = (Tape){tapes->newest, ++tapes->count, true, .equations = equations};
    equations->users++;
    tapes->newest = tape;
    tapes->stride = 1;
    TRY(keep_force(tapes, tape));
    if (flow->settings.grid.has_walls)
        TRY(keep_conditions(flow, tape));
    TRY(flow_set_taped(flow, true));
    tape->is_dropped = false;
    flow->callback = (StageCallback){record, tapes};
    return OK;
}

Status tapes_stop(Tapes *tapes)
{
    tapes->flow->callback = (StageCallback){0};
    return flow_set_taped(tapes->flow, false);
}

Tape *tape_numbered(const Tapes *tapes, int64_t number)
{
    Tape *tape = tapes->newest;
    while (tape && tape->number != number)
        tape = tape->next;
    return tape && !tape->is_dropped ? tape : NULL;
}

static void remove_tape(Tapes *tapes, Tape **link)
{
    Tape *tape = *link;
    *link = tape->next;
    for (int64_t i = 0; i < tape->count; i++)
        give_back(tapes, &tape->steps[i].before);
    give_back(tapes, &tape->force_fields);
    linearisation_drop(tape->equations);
    pool_release(&tape->traces);
    free(tape->walls);
    free(tape->steps);
    free(tape);
}

/* Ranks collect their garbage at different times, but must keep the same snapshots. */
Status tapes_collect(Tapes *tapes)
{
    enum { AT_ONCE = 64 };
    for (Tape **link = &tapes->newest; *link;) {
        uint64_t dropped = 0;
        int count = 0;
        for (const Tape *tape = *link; tape && count < AT_ONCE; tape = tape->next)
            dropped |= (uint64_t)tape->is_dropped << count++;
        MPI_Allreduce(MPI_IN_PLACE, &dropped, 1, MPI_UINT64_T, MPI_BAND, tapes->flow->comm);
        for (int i = 0; i < count && *link; i++)
            if (dropped >> i & 1)
                remove_tape(tapes, link);
            else
                link = &(*link)->next;
    }
    return OK;
}

void tapes_close(Tapes *tapes)
{
    while (tapes->newest)
        remove_tape(tapes, &tapes->newest);
    for (Snapshot *next = NULL; tapes->spare; tapes->spare = next) {
        next = tapes->spare->next;
        destroy(tapes->spare);
    }
}

void tape_open_replay(const Tapes *tapes, const Tape *tape, void *memory, Flow *replay)
{
    *replay = *tapes->flow;
    replay->system = tape->equations->stage;
    replay->settings.forcing = tape->equations->forcing;
    replay->settings.physics.walls = tape->equations->walls;
    replay->force.added = tape->force;
    if (tape->walls)
        replay->own = renew_conditions(tapes->flow, tape->walls);
    replay->state = memory;
    if (replay->force.random)
        replay->force.random = (char *)memory + flow_state_bytes(replay);
}

/* How far to go before the next snapshot, to reverse so many steps with the least work (Griewank
 * and Walther, 2000). With s snapshots and r repetitions, binomial(s + r, s) steps can be reversed.
 */
static int64_t binomial_stride(int64_t steps, int64_t snapshots)
{
    double reach[3] = {1, 0, 0}; /* for r, r - 1 and r - 2 */
    for (int64_t r = 1; reach[0] < (double)steps; r++) {
        reach[2] = reach[1];
        reach[1] = reach[0];
        reach[0] = rint(reach[0] * (double)(snapshots + r) / (double)r);
    }
    return (int64_t)fmax(fmax(reach[2], (double)steps - (reach[0] - reach[1])), 1);
}

static void go_to(const TapedStep *step, Flow *replay)
{
    replay->now = step->start;
    replay->control.unsettled_walls = step->unsettled_walls;
}

Status tape_seek(Tapes *tapes, Tape *tape, int64_t step, Flow *replay)
{
    int64_t at = step;
    while (!tape->steps[at].before)
        at--;
    for (int64_t i = step + 1;
         i < tape->count && at < step && tapes->used + step - at > tapes->limit; i++)
        give_back(tapes, &tape->steps[i].before);
    TRY(device_copy(replay->device, replay->state, tape->steps[at].before->state,
                    taped_bytes(replay)));
    while (at < step) {
        const int64_t spare = MAX(tapes->limit - tapes->used, 0);
        for (const int64_t next = at + binomial_stride(step + 1 - at, spare + 1); at < next; at++) {
            go_to(&tape->steps[at], replay);
            TRY(flow_repeat_step(replay));
        }
        if (at < step)
            TRY(store(tapes, replay, &tape->steps[at]));
    }
    go_to(&tape->steps[step], replay);
    return OK;
}
