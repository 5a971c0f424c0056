/* A flow of any kind, as the time loop and the outputs see it. Each kind fills in one table.
 * Unless it says otherwise, a call is collective, and all ranks return the same status. */
#pragma once

#include "base/log.h"
#include "case/case.h"
#include "flow/start.h"
#include "formats/checkpoint.h"
#include "formats/report.h"
#include "solver/named_means.h"
#include "statistics/sample.h"

typedef struct SolverOps SolverOps;

/* The first member of each kind's own state. */
typedef struct {
    const SolverOps *ops;
    MPI_Comm comm;
    Device *device;
    const Case *settings;
    Log log;
    const FlowTime *now;
    const Modes *modes;          /* of the state, and of a FieldGroup */
    struct Particles *particles; /* NULL for none */
} Solver;

struct SolverOps {
    /* These three need no solver, and are not collective. */
    Bytes (*bytes)(const Case *settings, DeviceKind device, int ranks); /* of the fullest rank */
    Status (*check)(const Case *settings, Device *device);
    void (*list_statistics)(const Case *settings, Sample *sample);

    /* Refuses a file that the case cannot start from. It takes little memory. */
    Status (*check_start)(MPI_Comm comm, const Case *settings);
    /* Likewise for what every launch reads, also one that resumes, such as a force. May be NULL. */
    Status (*check_inputs)(MPI_Comm comm, const Case *settings);

    /* A flow at rest, from a Solver that lacks only `now` and `modes`. It says what it chose. */
    Status (*create)(const Solver *base, Report *report, Solver **solver);
    void (*destroy)(Solver *solver);
    /* Sets the initial condition. */
    Status (*start)(Solver *solver, Report *report);
    /* Takes the place of `start`, once a checkpoint has filled the contents. May be NULL. */
    Status (*resume)(Solver *solver, Report *report);
    /* Takes one step, which lands on `until` rather than pass it. */
    Status (*step)(Solver *solver, double until);

    /* Brings the means up to date. It is FAILED if the state is not to be trusted. */
    Status (*measure_means)(Solver *solver);
    /* As last measured. The names depend on the case alone. This is not collective. */
    void (*list_means)(const Solver *solver, NamedMeans *means);
    /* The series has taken a row, so means over time begin anew. What list_means gives must not
     * change before the next step. This is not collective, and may be NULL. */
    void (*end_row)(Solver *solver);
    /* Fills a sample of list_statistics, once the means are up to date. */
    Status (*measure_statistics)(Solver *solver, const Sample *sample);

    /* Acts on the state's fields, and then on each of a set of extras. */
    Status (*each_field_group)(Solver *solver, unsigned extras, GroupAction act, void *context);
    /* Within such an action, shows a visitor the group's values on all of this rank's planes. */
    Status (*visit_fields)(Solver *solver, const FieldGroup *group, Visitor visitor, void *context);

    /* Between steps, for a caller of the library. This replaces some fields and keeps the others,
     * and then cuts and projects them as a start does. Values that are not finite are BAD_INPUT,
     * and change nothing. The check for growth begins anew. */
    Status (*set_fields)(Solver *solver, FieldSource source);
    /* Likewise replaces the force that the caller adds to the case's. With no fields there is none.
     */
    Status (*set_force)(Solver *solver, FieldSource source);

    /* All that it needs to go on as if it had never stopped. This is not collective. */
    void (*list_contents)(Solver *solver, CheckpointContents *contents);
};
