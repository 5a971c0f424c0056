/* An incompressible flow in a periodic box: its state and its time step.
 * Every call that takes a Flow is collective. */
#pragma once

#include "equations/flow_time.h"
#include "flow/force.h"
#include "flow/scheme.h"
#include "pipeline/pipeline.h"

typedef struct {
    Grid grid;
    Precision precision;
    ExchangeKind exchange;
    Path path;
    Physics physics;
    Forcing forcing;
    SchemeKind scheme;
    double step; /* a fixed step, or 0 to follow `cfl` */
    double cfl;
    bool shows_velocity; /* to particles, in every stage */
} FlowSettings;

/* What moves with a flow in its stages, as particles do. Either call may be NULL; neither may make
 * a visit. */
typedef struct {
    /* Point j of the stage's physical values will lie at (j + shift) Δx, with 0 <= shift < 1. */
    Status (*before_products)(void *context, const double shift[3]);
    /* Before the update, once the step's length is in now.last_step. */
    Status (*after_products)(void *context, int stage);
    void *context;
} Rider;

typedef struct Flow {
    FlowSettings settings;
    MPI_Comm comm;
    Device *device;
    Modes modes;
    Pipeline *pipeline;
    Pool pool;

    /* On the device, each field_count(physics) fields of modes, one after another. */
    void *state;
    void *rate; /* the scheme's second register; between steps, scratch for anyone */
    double
        *planes; /* on the host: scratch for a reduction, MAX_FLOW_TOTALS for each row or x-plane */

    Force force;
    Rider rider;
    double eddy_viscosity; /* as in a Stage; it is held through a step */

    FlowTime now;
} Flow;

enum { MAX_FLOW_TOTALS = 32 };

/* What one seed gives independent random numbers for. */
typedef enum { VELOCITY_STREAM, MAGNETIC_STREAM, FORCE_STREAM, NOISE_STREAM, SHIFT_STREAM } Stream;

PipelineSettings flow_pipeline_settings(const FlowSettings *settings);

/* What the fullest rank of such a flow takes. It needs neither the device nor MPI. */
Bytes flow_bytes(const FlowSettings *settings, DeviceKind device, int ranks);

/* Refuses the settings that flow_create would, without allocating. It is not collective. */
Status flow_check_settings(const FlowSettings *settings, Device *device);

/* A flow at rest, at t = 0. All ranks return the same status. */
Status flow_create(MPI_Comm comm, Device *device, const FlowSettings *settings, Flow **flow);
void flow_destroy(Flow *flow); /* takes NULL */

/* Field `field` of the state or of the rate. */
void *flow_field(const Flow *flow, void *fields, int field);
size_t flow_field_bytes(const Flow *flow);
/* A set of fields, by their bits, with the rest of each vector: projection spreads to those. */
unsigned whole_vectors(const Physics *physics, unsigned fields);
/* The bytes of a vector on the box of the forced band. */
size_t band_vector_bytes(const Flow *flow);
/* Clears the state or the rate. */
Status flow_zero(Flow *flow, void *fields);

/* <u.u>, <B.B> or <c²>, for the vector or the scalar that starts at this field of the state. */
Status flow_mean_square(Flow *flow, int field, double *mean_square);
/* The same of the state or of the rate. */
Status fields_mean_square(Flow *flow, void *fields, int field, double *mean_square);

/* Makes the state real again, as it is but for rounding. Every step ends with this. */
Status flow_make_hermitian(Flow *flow);
Status fields_make_hermitian(Flow *flow, void *fields);

/* Sets the rate to each field's nonlinear terms. The velocity's lacks the pressure, and is off by
 * a gradient (see equations/momentum.h). */
Status flow_advection(Flow *flow);

/* ---- The time step, in step.c ---- */

/* Prepares the force of a flow that has just been given its initial condition. It may rescale the
 * band, and is BAD_INPUT if the force has no energy to amplify. */
Status forcing_start(Flow *flow);

/* Brings the spectral model's eddy_viscosity up to date, as each step first does. */
Status flow_find_eddy_viscosity(Flow *flow);

/* Takes one step, shortened if need be to land on `until`, or on the force's end, exactly. It is
 * FAILED, on all ranks and with the CFL number in the message, if the state that it starts from is
 * not finite. */
Status flow_step(Flow *flow, double until);

/* The parts of a step that any scheme needs. The first sets its length, from the CFL rate and the
 * frequency of the fastest wave; the second moves the clock. */
Status flow_choose_step(Flow *flow, double cfl_rate, double frequency, double until);
void flow_end_step(Flow *flow, double until);

/* Sees the state that a stage starts from, between the stage's two halves. It must leave the state
 * and the rate alone, and make no visit. */
typedef Status (*StageWatcher)(void *context, Flow *flow, int stage);
Status flow_step_watched(Flow *flow, double until, StageWatcher watcher, void *context);
