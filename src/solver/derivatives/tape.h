/* What a flow remembers of some steps, so that they can be gone through backwards: each one's time,
 * and the states before those that fit the memory. The others are computed again, with the same
 * bits. A call that returns a status is collective. */
#pragma once

#include "solver/chebyshev/memory.h"
#include "spectral/equations/linearisation.h"

/* A flow's equations, with the parameters of one time. Tapes share it. */
typedef struct {
    int users;
    Parameter parameters[MAX_PARAMETERS];
    Forcing forcing;
    Walls walls;
    unsigned sealed; /* as in a WallMemory */
    System stage, adjoint;
    Sensitivities sensitivities;
    double drive_slopes[MAX_PARAMETERS]; /* of a constant power, or the walls' pressure gradient */
    char faults[MAX_PARAMETERS][MESSAGE_SIZE / 4]; /* why one has no derivative, or empty */
} Linearisation;

/* Frees it after its last user. Takes NULL. */
void linearisation_drop(Linearisation *equations);

/* Room for the state, and then any random force. */
typedef struct Snapshot {
    Pool pool;
    void *state;
    struct Snapshot *next; /* among the spare ones */
} Snapshot;

typedef struct {
    FlowTime start;          /* but for last_step, which is its own */
    int64_t unsettled_walls; /* as in the step's control */
    Snapshot *before;
} TapedStep;

typedef struct Tape {
    struct Tape *next;
    int64_t number;
    bool is_dropped; /* on this rank */
    Linearisation *equations;
    Prescribed force; /* the caller's, whose fields are in the next */
    Snapshot *force_fields;
    WallMemory *walls; /* between walls, for their conditions as they were; else NULL */
    Pool traces;       /* has those of `walls` */
    int64_t count, capacity;
    TapedStep *steps;
} Tape;

/* All of one flow's. Start it with that flow, and zeros. */
typedef struct {
    Flow *flow;
    Tape *newest;
    int64_t count; /* that have been begun */
    Snapshot *spare;
    int64_t used, limit; /* snapshots */
    int64_t stride;      /* from one that the newest tape keeps to the next */
} Tapes;

size_t taped_bytes(const Flow *flow);
void tapes_close(Tapes *tapes);

/* Records the flow's steps on a new tape, until `tapes_stop`. All tapes together may take `memory`
 * bytes on each rank, beyond each one's first state and its force. */
Status tapes_record(Tapes *tapes, Linearisation *equations, double memory);
Status tapes_stop(Tapes *tapes);

/* NULL if there is none, or if it has been dropped. */
Tape *tape_numbered(const Tapes *tapes, int64_t number);
/* Frees those that all ranks have dropped. */
Status tapes_collect(Tapes *tapes);

/* Makes `replay` a copy of the flow that repeats a tape's steps in `memory`, which has
 * taped_bytes. The flow's pipeline must have that tape's stage. */
void tape_open_replay(const Tapes *tapes, const Tape *tape, void *memory, Flow *replay);
/* Takes it to the start of a step. That is cheapest for one step after another, from the last. */
Status tape_seek(Tapes *tapes, Tape *tape, int64_t step, Flow *replay);
