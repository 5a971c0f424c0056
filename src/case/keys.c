#include "case/keys.h"

#define AT(member) .offset = offsetof(Case, member), .size = sizeof(((Case *)0)->member)
#define WORDS(list) .words = (list), .word_count = COUNT_OF(list)
#define WHEN(key, words) .when = {key, words}
#define FOR_FLOW WHEN("problem", BIT(PROBLEM_FLOW))
#define FOR_ROUNDTRIP WHEN("problem", BIT(PROBLEM_ROUNDTRIP))
#define FOR_SPECTRUM WHEN("initial.kind", BIT(INITIAL_SPECTRUM))
#define FOR_FORCE(kinds) WHEN("forcing.kind", kinds)
#define ANY_FORCE (BIT(CONSTANT_POWER) | BIT(CONSTANT_ENERGY) | BIT(RANDOM_FORCE))
#define PART_OF(flag) FOR_FLOW, .presence = offsetof(Case, flag)

typedef const char *const Words[];

static Words problems = {[PROBLEM_FLOW] = "flow", [PROBLEM_ROUNDTRIP] = "roundtrip"};
static Words precisions = {[DOUBLE] = "double", [SINGLE] = "single"};
static Words devices = {[DEVICE_AUTO] = "auto", [DEVICE_GPU] = "gpu", [DEVICE_CPU] = "cpu"};
static Words exchanges = {
    [EXCHANGE_AUTO] = "auto", [EXCHANGE_DIRECT] = "direct", [EXCHANGE_STAGED] = "staged"};
static Words paths = {[PATH_AUTO] = "auto", [PATH_FUSED] = "fused", [PATH_LIBRARY] = "library"};
static Words schemes = {[RK4] = "rk4", [RK3] = "rk3"};
static Words fields_precisions = {
    [FIELDS_DOUBLE] = "double", [FIELDS_SINGLE] = "single", [FIELDS_SAME] = "same"};
static Words extras = {[EXTRA_VORTICITY] = "vorticity", [EXTRA_PRESSURE] = "pressure"};
static Words roundtrip_starts = {
    [INITIAL_SINE] = "sine", [INITIAL_NOISE] = "noise", [INITIAL_FILE] = "file"};
static Words flow_starts = {
    [INITIAL_FILE] = "file",         [INITIAL_TAYLOR_GREEN] = "taylor-green",
    [INITIAL_ABC] = "abc",           [INITIAL_CHECKPOINT] = "checkpoint",
    [INITIAL_SPECTRUM] = "spectrum", [INITIAL_ORSZAG_TANG] = "orszag-tang",
};
static Words initial_times = {[TIME_ZERO] = "zero", [TIME_KEEP] = "keep"};
static Words forces = {[UNFORCED] = "none",
                       [CONSTANT_POWER] = "constant-power",
                       [CONSTANT_ENERGY] = "constant-energy",
                       [RANDOM_FORCE] = "random"};

/* In the order of case.yaml, so the keys of a section stay together. */
const Key keys[] = {
    {"problem", &word_type, AT(problem), WORDS(problems), .flags = REQUIRED,
     .help = "What to run: a flow, or a check of the distributed transform."},
    {"grid", &sides_type, AT(flow.grid.n), .flags = REQUIRED,
     .help = "The points along x, y and z."},
    {"box", &lengths_type, AT(flow.grid.length), .fallback = "2pi",
     .help = "The sides of the periodic box."},
    {"precision", &word_type, AT(flow.precision), WORDS(precisions), .fallback = "double",
     .help = "The precision of the fields. Sums are always taken in double."},
    {"device", &word_type, AT(device), WORDS(devices), .fallback = "auto",
     .flags = MAY_CHANGE | PER_LAUNCH,
     .help = "Where to compute. auto takes GPUs if every rank has one."},
    {"exchange", &word_type, AT(flow.exchange), WORDS(exchanges), .fallback = "auto",
     .flags = MAY_CHANGE,
     .help = "direct gives GPU memory to a CUDA-aware MPI; staged works with any MPI."},
    {"pipeline", &word_type, AT(flow.path), WORDS(paths), .fallback = "auto", .flags = MAY_CHANGE,
     FOR_FLOW, .help = "fused is Whorl's own GPU kernels; library is cuFFT's or FFTW's plans."},

    {"initial.kind", &word_type, AT(initial.kind), WORDS(flow_starts), .flags = REQUIRED, FOR_FLOW,
     .help = "The field that a flow starts from."},
    {"initial.kind", &word_type, AT(initial.kind), WORDS(roundtrip_starts), .fallback = "sine",
     FOR_ROUNDTRIP, .help = "The field that a round trip transforms."},
    {"initial.path", &input_path_type, AT(initial.path), .flags = REQUIRED,
     WHEN("initial.kind", BIT(INITIAL_FILE) | BIT(INITIAL_CHECKPOINT)),
     .help = "The HDF5 file to start from."},
    {"initial.path", &input_path_type, AT(initial.path), FOR_SPECTRUM,
     .help = "A table of k and E(k), in place of the model spectrum."},
    {"initial.time", &word_type, AT(initial.time), WORDS(initial_times), .fallback = "zero",
     .flags = LATER_KEY, WHEN("initial.kind", BIT(INITIAL_CHECKPOINT)),
     .help = "Whether a branch starts at t = 0, or keeps the time of its checkpoint."},
    {"initial.column", &whole_type, AT(initial.column), FOR_SPECTRUM,
     .help = "The table's column of E(k), counted from 1, if that is in doubt."},
    {"initial.energy", &positive_type, AT(initial.model.energy), FOR_SPECTRUM,
     .help = "The energy of the model spectrum: by default 0.5."},
    {"initial.peak", &positive_type, AT(initial.model.peak), FOR_SPECTRUM,
     .help = "The wavenumber at which the model spectrum peaks: by default the second shell's."},
    {"initial.seed", &whole_type, AT(initial.seed), .fallback = "1",
     .help = "The seed of the random numbers."},
    {"initial.magnetic.energy", &positive_type, AT(initial.magnetic.energy), .flags = REQUIRED,
     PART_OF(initial.has_magnetic_seed),
     .help = "The energy of a random magnetic field, for a start that has none."},
    {"initial.magnetic.peak", &positive_type, AT(initial.magnetic.peak),
     PART_OF(initial.has_magnetic_seed),
     .help = "The wavenumber at which its spectrum peaks: by default the second shell's."},

    {"physics.viscosity", &non_negative_type, AT(flow.physics.viscosity), .flags = REQUIRED,
     .choice = "viscosity", FOR_FLOW, .help = "The kinematic viscosity."},
    {"physics.reynolds", &positive_type, AT(reynolds), .flags = SHORTHAND, .choice = "viscosity",
     FOR_FLOW, .help = "1 / viscosity."},
    {"physics.kmax_eta", &positive_type, AT(kmax_eta), .flags = SHORTHAND, .choice = "viscosity",
     FOR_FLOW,
     .help = "The resolution that constant-power forcing is to reach; it sets the viscosity."},
    {"physics.hyperviscosity.coefficient", &non_negative_type,
     AT(flow.physics.hyperviscosity.coefficient), .flags = REQUIRED, PART_OF(has_hyperviscosity),
     .help = "The velocity decays faster by coefficient × |k|^(2 × order)."},
    {"physics.hyperviscosity.order", &order_type, AT(flow.physics.hyperviscosity.order),
     .flags = REQUIRED, PART_OF(has_hyperviscosity), .help = "The power of the Laplacian."},
    {"physics.rotation", &vector_type, AT(flow.physics.rotation), FOR_FLOW,
     .help = "The angular velocity of the frame."},
    {"physics.buoyancy.frequency", &non_negative_type, AT(flow.physics.buoyancy.frequency),
     .flags = REQUIRED, PART_OF(flow.physics.buoyancy.present),
     .help = "The Brunt-Väisälä frequency of a stable stratification along z."},
    {"physics.buoyancy.diffusivity", &non_negative_type, AT(flow.physics.buoyancy.diffusivity),
     PART_OF(flow.physics.buoyancy.present),
     .help = "The buoyancy's diffusivity: by default the viscosity."},
    {"physics.magnetic.diffusivity", &non_negative_type, AT(flow.physics.magnetic.diffusivity),
     PART_OF(flow.physics.magnetic.present),
     .help = "The magnetic diffusivity: by default the viscosity."},
    {"physics.magnetic.mean", &vector_type, AT(flow.physics.magnetic.mean), .fallback = "[0, 0, 0]",
     PART_OF(flow.physics.magnetic.present),
     .help = "The mean magnetic field, as an Alfvén velocity."},
    {"physics.scalars", &scalars_type, AT(flow.physics.scalar_count), FOR_FLOW,
     .help =
         "Passive scalars. A diffusivity is by default the viscosity, and a mean gradient zero."},

    {"forcing.kind", &word_type, AT(flow.forcing.kind), WORDS(forces), .fallback = "none", FOR_FLOW,
     .help = "The force that drives the flow."},
    {"forcing.power", &positive_type, AT(flow.forcing.power), .flags = REQUIRED,
     FOR_FORCE(BIT(CONSTANT_POWER) | BIT(RANDOM_FORCE)),
     .help = "The rate of energy input. A random force's variance is power / correlation_time."},
    {"forcing.correlation_time", &positive_type, AT(flow.forcing.correlation_time), .fallback = "1",
     FOR_FORCE(BIT(RANDOM_FORCE)), .help = "The time in which the random force forgets its past."},
    {"forcing.energy", &positive_type, AT(flow.forcing.energy), FOR_FORCE(BIT(CONSTANT_ENERGY)),
     .help = "The energy that the band is held to: by default what it has at the start."},
    {"forcing.band", &band_type, AT(flow.forcing.band), .fallback = "[1, 2]", FOR_FORCE(ANY_FORCE),
     .help = "The force acts on the modes with low <= |k| <= high."},
    {"forcing.until", &end_type, AT(flow.forcing.until), .fallback = "never", .flags = STEERS,
     FOR_FORCE(ANY_FORCE), .help = "The time at which the force ends."},

    {"time.end", &non_negative_type, AT(time.end), .flags = REQUIRED | MAY_CHANGE, FOR_FLOW,
     .help = "The time at which the flow ends."},
    {"time.step", &positive_type, AT(flow.step), .flags = STEERS, .choice = "step", FOR_FLOW,
     .help = "A fixed time step."},
    {"time.cfl", &positive_type, AT(flow.cfl), .flags = STEERS, .choice = "step", FOR_FLOW,
     .help = "The CFL number that sets each step: by default 1.2 for rk4 and 0.6 for rk3."},
    {"time.scheme", &word_type, AT(flow.scheme), WORDS(schemes), .fallback = "rk4", FOR_FLOW,
     .help = "The Runge-Kutta scheme: fourth order in five stages, or third order in three."},
    {"time.wall_limit", &wall_limit_type, AT(time.wall_limit), .fallback = "auto",
     .flags = MAY_CHANGE | PER_LAUNCH, FOR_FLOW,
     .help = "A launch stops with a checkpoint before this has passed. auto is the Slurm job's."},
    {"time.max_steps", &count_limit_type, AT(time.max_steps), .fallback = "never",
     .flags = MAY_CHANGE, FOR_FLOW,
     .help = "A launch stops with a checkpoint after this many steps."},

    {"output.directory", &output_path_type, AT(output.directory), .flags = MAY_CHANGE | PER_LAUNCH,
     .help = "Where the results go: by default output/ and the case file's name."},
    {"output.series_every", &interval_type, AT(output.series_every), .fallback = "step",
     .flags = STEERS, FOR_FLOW, .help = "The time between the rows of series.csv."},
    {"output.fields_every", &interval_type, AT(output.fields_every), .fallback = "never",
     .flags = STEERS, FOR_FLOW, .help = "The time between snapshots."},
    {"output.fields_every", &interval_type, AT(output.fields_every), .fallback = "ends",
     FOR_ROUNDTRIP, .help = "A round trip writes roundtrip.h5 unless this is never."},
    {"output.fields_precision", &word_type, AT(output.fields_precision), WORDS(fields_precisions),
     .fallback = "same", .flags = MAY_CHANGE, FOR_FLOW,
     .help = "The precision of snapshots and slices: by default the same as the flow's."},
    {"output.fields_extra", &word_set_type, AT(output.fields_extra), WORDS(extras),
     .fallback = "[]", .flags = MAY_CHANGE, FOR_FLOW,
     .help = "Derived fields to add to snapshots and slices."},
    {"output.statistics_every", &interval_type, AT(output.statistics_every), .fallback = "ends",
     .flags = STEERS, FOR_FLOW, .help = "The time between the rows of statistics.h5."},
    {"output.slices_every", &interval_type, AT(output.slices_every), .fallback = "never",
     .flags = STEERS, FOR_FLOW, .help = "The time between slices through the fields."},
    {"output.checkpoint_every", &interval_type, AT(output.checkpoint_every), .fallback = "ends",
     .flags = STEERS, FOR_FLOW,
     .help = "The time between checkpoints. With never, only an early stop writes one."},
    {"output.checkpoint_every_wall", &duration_type, AT(output.checkpoint_every_wall),
     .fallback = "1h", .flags = MAY_CHANGE, FOR_FLOW,
     .help = "The longest that the clock runs between checkpoints."},
    {"output.gpu_every", &duration_type, AT(output.gpu_every), .fallback = "never",
     .flags = MAY_CHANGE, .help = "The seconds on the clock between the samples of gpu.csv."},
};

const int key_count = COUNT_OF(keys);

_Static_assert(COUNT_OF(keys) <= MAX_KEYS, "raise MAX_KEYS");
