/* A simulation that its caller drives, alone or in an ensemble. The calls are collective, and add
 * to the kept warnings. */
#pragma once

#include "api/c/typed_case.h"
#include "run/simulation/simulation.h"
#include "solver/derivatives/adjoint.h"

enum { DRIVEN_WRITE = 1, DRIVEN_FRESH = 2, DRIVEN_PRINT = 4 };

typedef struct WhorlFlow {
    MPI_Comm spare;  /* for timed_barrier */
    Sweep *own_case; /* unless it is an ensemble's */
    TypedCase typed;
    Case settings;
    Device device;
    AvailableMemory available;
    GpuLog gpu_log;
    FilePath directory; /* absolute */
    Run run;
    Simulation simulation;
    Flow *twin; /* these three are for derivatives, and empty until one is taken */
    Adjoint adjoint;
    Linearisation *linearisation; /* the latest */
    Sample columns;               /* of the series */
    ColumnFormulas formulas;      /* of output.means and output.extremes */
    double row[MAX_COLUMNS];      /* has their values, if it is measured */
    bool row_is_measured;
    char failure[MESSAGE_SIZE]; /* of the last steps, or empty */
    int callbacks;              /* of the caller's, that have not returned */
    _Atomic double time;        /* these two are read outside the gate */
    _Atomic int64_t steps;
} WhorlFlow;

typedef struct {
    const char *name, *yaml; /* without the text, the name is a path */
    const char *const *overrides;
    unsigned flags;
    const Sweep *sweep; /* in place of the first three, with one of its runs; or NULL */
    int run;
    Device device; /* if it is that of a batch's member */
} Request;

/* These two take a caller's pointer, which may be NULL. */
static inline const Device *device_of(const WhorlFlow *flow)
{
    return flow ? &flow->device : NULL;
}

static inline Status check_flow(const WhorlFlow *flow)
{
    return flow ? OK : FAIL(BAD_INPUT, "the flow is NULL");
}

Status driven_read(const Request *request, Sweep **sweep);
Status driven_open_device(MPI_Comm comm, DeviceChoice choice, Device *device);
Status driven_open(MPI_Comm comm, const Request *request, WhorlFlow **created);
Status driven_close(WhorlFlow *flow, bool may_be_alone);

Status driven_step(WhorlFlow *flow);
Status driven_check_until(const WhorlFlow *flow, double until);
Status driven_advance(WhorlFlow *flow, const Goal *goal);
void driven_show_progress(WhorlFlow *flow);

Status driven_measure_row(WhorlFlow *flow);
Status driven_share_means(WhorlFlow *flow);
Status driven_share_warnings(const WhorlFlow *flow, Status status);
