/* An incompressible flow, in a periodic box or between walls: its state and its time step.
 * Every call that takes a Flow is collective, unless it says otherwise. */
#pragma once

#include "platform/base/log.h"
#include "solver/flow/basis.h"
#include "solver/flow/force.h"
#include "solver/flow/scheme.h"
#include "solver/flow/step_state.h"
#include "spectral/equations/flow_time.h"
#include "spectral/equations/formulas.h"
#include "spectral/pipeline/pipeline.h"

struct FlowSettings {
    const Basis *basis; /* the grid's */
    Grid grid;
    Precision precision;
    ExchangeKind exchange;
    Path path;
    Physics physics;
    Forcing forcing;
    SchemeKind scheme;
    double step;         /* a fixed step, or 0 to choose each by its error */
    double tolerance;    /* of that error */
    double cfl;          /* the most that a chosen step may have */
    bool shows_velocity; /* to particles, in every stage */
    bool finds_residuals;
    bool finds_pressure;
    bool finds_budgets; /* between walls, in the statistics */
    int64_t lyapunov;   /* the tangents that it carries for its Lyapunov exponents */
    Room room;          /* for the other formulas that the run will evaluate */
};

typedef enum {
    BEFORE_STEP,     /* it may bring `until` forward */
    BEFORE_PRODUCTS, /* of a stage */
    AFTER_PRODUCTS,  /* from the first on, the step's length is in now.last_step */
    AFTER_STAGES,    /* it sets the `error` of what it moves, on the tolerance's scale */
    TAKE_BACK,       /* to where it was before the step, whose stages then begin again */
    AFTER_STEP,
    NEW_START /* a caller has replaced the initial velocity */
} Moment;

typedef struct {
    Moment moment;
    int stage;
    /* Point j of the stage's physical values lies at (j + shift) Δx, with 0 <= shift < 1. */
    double shift[3];
    double until, error;
} StageEvent;

/* For what moves with a flow, as particles do. Only the last two moments allow a plane loop. */
typedef struct {
    Status (*call)(void *context, StageEvent *event);
    void *context;
} StageCallback;

/* See driver.h. There is room for a force's modulation and the walls' formulas too. */
struct Drivers {
    int count;
    Expression *at[MAX_DRIVERS + 1 + MAX_FIELDS * WALL_COUNT];
};

struct Flow {
    FlowSettings settings;
    const Basis *basis;
    MPI_Comm comm;
    Device *device;
    Log log;
    Modes modes;
    FieldTable fields;
    int tangents;          /* see tangents.h */
    FieldTable stepped;    /* the fields, and then each tangent's, which are one whole */
    System system;         /* its equations are in the order of the fields */
    System *with_tangents; /* the pipeline's stage, if there are any */
    Works works;           /* of the terms in the budgets */
    double frequency;      /* see linear_frequency */
    Scheme scheme;
    Pipeline *pipeline;
    Pool pool;
    void *own; /* the basis's */

    /* On the device, each field_count(physics) arrays of modes, and as many for each tangent. */
    void *state;
    void *rate;  /* the scheme's second register; between steps, scratch for anyone */
    void *saved; /* the state before the step, if that may be taken back */
    /* On the host: scratch for a reduction, MAX_FLOW_TOTALS for each row or x-plane. */
    double *planes;

    Force force;
    Drivers drivers;            /* of the equations */
    double eddy_viscosity;      /* as in a Stage; it is held through a step */
    unsigned unsteady_on_walls; /* the components whose conditions there may change */
    StageCallback callback;
    bool is_taped;                   /* see flow_set_taped */
    double growth_rates[MAX_FIELDS]; /* of the tangents, in the last step */
    Stopwatch *stopwatch;            /* that times the passes outside the pipeline, or NULL */

    FlowTime now;
    ModeSample sample;
    StepControl control;
    Diagnostics diagnostics;
};

enum { MAX_FLOW_TOTALS = 32 };

/* What one seed gives independent random numbers for. */
typedef enum {
    VELOCITY_STREAM,
    MAGNETIC_STREAM,
    FORCE_STREAM,
    NOISE_STREAM,
    SHIFT_STREAM,
    SAMPLE_STREAM,
    FORMULA_STREAM,
    TANGENT_STREAM
} Stream;

/* Whether a step that proves too long is taken back. That costs a copy of the state. */
bool takes_steps_back(const FlowSettings *settings);

/* The components of the state and of its tangents. */
int stepped_count(const FlowSettings *settings);

/* The system that a stage runs. */
System *stepped_system(Flow *flow);

/* These compile the equations, and none is collective. A stage has the tangents' too. */
Status flow_stage_system(const FlowSettings *settings, System *stage);
Status flow_pipeline_settings(const FlowSettings *settings, PipelineSettings *shape);
Status flow_works(const FlowSettings *settings, Works *works);

/* What the fullest rank of such a flow takes. It needs neither the device nor MPI. */
Bytes flow_bytes(const FlowSettings *settings, DeviceKind device, int ranks);

/* Refuses the settings that flow_create would, without allocating. It is not collective. */
Status flow_check_settings(const FlowSettings *settings, Device *device);

/* A flow at rest, at t = 0. All ranks return the same status. */
Status flow_create(MPI_Comm comm, Device *device, const FlowSettings *settings, Flow **flow);
void flow_destroy(Flow *flow); /* takes NULL */

/* After the numbers of the settings' physics have changed. It is cheap if the equations keep their
 * form. If it fails, the flow keeps the old equations. */
Status flow_recompile(Flow *flow);

/* A parameter's gradient sums a term over the steps, however small the parameter is. So the chosen
 * steps of a taped flow follow the decay of a mean too, and a formula of t that a zero silences. */
Status flow_set_taped(Flow *flow, bool is_taped);

/* Array `field` of the state or of the rate. */
void *flow_field(const Flow *flow, void *fields, int field);
/* The state's, or NULL if the flow has none. */
const void *flow_buoyancy(const Flow *flow);
size_t flow_field_bytes(const Flow *flow);
size_t flow_state_bytes(const Flow *flow); /* with any tangents */
/* A set of components, with the rest of each solenoidal field: projection spreads to those. */
unsigned whole_vectors(const Physics *physics, unsigned fields);
/* Clears the state or the rate, or copies one to the other, but for any tangents. */
Status flow_zero(Flow *flow, void *fields);
Status flow_copy(Flow *flow, void *to, const void *from);

/* Makes `count` arrays real again, as they are but for rounding. Every step ends with this. */
Status make_hermitian(Flow *flow, void *fields, int count);

Status flow_announce(const Flow *flow, Moment moment, StageEvent *event);

/* Takes one step, shortened if need be to land on `until`, or on the force's end, exactly. It is
 * FAILED on all ranks if the state is not to be trusted afterwards, or if no step will do. */
Status flow_step(Flow *flow, double until);
/* Gives the pipeline the time and the shift of a stage of the step in `now`. It is not collective.
 */
void flow_place_stage(const Flow *flow, int stage, double shift[3]);
/* Takes that stage again, with the same bits. It leaves `now` alone, and judges nothing. */
Status flow_repeat_stage(Flow *flow, int stage);
/* Likewise all its stages, after which a random force moves on. */
Status flow_repeat_step(Flow *flow);
/* Fixes the steps at the CFL number of the settings, for the present state. Chosen ones would begin
 * very short, which suits no benchmark and no check. */
Status flow_fix_step(Flow *flow);
