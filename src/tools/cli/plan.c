#include "language/compiler/describe.h"
#include "platform/base/gpu_choice.h"
#include "platform/base/random.h"
#include "run/case/phrases.h"
#include "run/case/sweep.h"
#include "run/output/pending.h"
#include "run/problem/cost.h"
#include "run/problem/dealiasing.h"
#include "run/problem/gpu_model.h"
#include "run/problem/memory_check.h"
#include "run/problem/runners.h"
#include "run/start/placing.h"
#include "run/sweep/batches.h"
#include "solver/chebyshev/resolution.h"
#include "solver/fourier/resolution.h"
#include "spectral/equations/formulas.h"
#include "tools/bench/traffic.h"
#include "tools/cli/cli.h"

#include <string.h>

/* What the driver, the CUDA context and MPI keep of a GPU's nominal size. */
static const double RESERVED_GIB = 1.5;

static const double COMMON_GPU_GIB[] = {16, 24, 40, 80, 141};

typedef struct {
    int ranks;
    double gpu_gib; /* or 0 for the common sizes */
    GpuModel gpu;
    double kmax; /* to compare the dealiasing rules at, or 0 for the case's */
    int batch;
} Plan;

static DeviceKind planned_device(const Case *settings)
{
    return settings->device == DEVICE_CPU ? CPU : GPU;
}

/* What a rank takes on its GPU, or in all if it has none. */
static double rank_bytes(const Case *settings, int ranks)
{
    const Bytes bytes = run_bytes(settings, planned_device(settings), ranks);
    return (double)(bytes.device + (planned_device(settings) == CPU ? bytes.host : 0));
}

static void print_memory(const Case *settings, int ranks)
{
    const double bytes = rank_bytes(settings, ranks);
    printf("memory:      %s per rank on %d rank%s", name_size(bytes).text, ranks, plural(ranks));
    if (planned_device(settings) == GPU)
        printf(", on the GPU, and %s on the host",
               name_size((double)run_bytes(settings, GPU, ranks).host).text);
    printf(" (%.1f bytes a point)\n", bytes * ranks / (double)grid_points(&settings->flow.grid));
    const size_t pending = is_simulation(settings) ? pending_bytes(settings, ranks) : 0;
    if (pending > piece_bytes)
        printf("             and up to %s more on the host, if free, to write in the background\n",
               name_size((double)(pending - piece_bytes)).text);
    for (int i = 0; i < particle_family_count(settings->particles); i++)
        if (family_total(&settings->flow.grid, &settings->particles[i], &(int64_t){0}) != OK)
            printf("             not counted, here or on disk: %s\n", failure_message());
}

static void print_gpus(const Case *settings, const Plan *plan)
{
    const double *sizes = plan->gpu_gib > 0 ? &plan->gpu_gib : COMMON_GPU_GIB;
    const int count = plan->gpu_gib > 0 ? 1 : COUNT_OF(COMMON_GPU_GIB);
    printf("fewest GPUs:");
    for (int i = 0; i < count; i++) {
        const double free_gib = MIN(MAX(sizes[i] - RESERVED_GIB, 0), 1e9);
        const int gpus = fewest_gpus(settings, (size_t)(free_gib * GIB));
        printf(gpus ? "%s %d" : "%s no number", i ? "," : "", gpus);
        printf(" of %g GiB", sizes[i]);
    }
    printf("\n");
}

static void print_disk(const Case *settings)
{
    const double snapshots = output_count(settings, settings->output.fields_every);
    printf("disk:        %s", name_size(disk_bytes(settings)).text);
    if (is_simulation(settings))
        printf(", with %.0f snapshot%s of %s", snapshots, snapshots == 1 ? "" : "s",
               name_size(snapshot_bytes(settings)).text);
    printf("\n");
}

/* That for which expected_turbulence was fitted. */
static bool is_plain_turbulence(const FlowSettings *flow)
{
    const Physics *physics = &flow->physics;
    return !physics->is_2d && !*physics->equations[0].name &&
           physics->les.model == NO_SUBGRID_MODEL && physics->drag == 0 &&
           physics->hypoviscosity.coefficient == 0;
}

static void print_turbulence(const FlowSettings *flow)
{
    const Turbulence expected = expected_turbulence(flow);
    printf("turbulence:  Reλ near %.0f, a turnover time near %.2g, and kmax·η = %.3g, with a "
           "viscosity of %.6g\n",
           expected.reynolds_lambda, expected.turnover_time, expected.kmax_eta,
           flow->physics.viscosity);
}

static void print_resolution(const Case *settings)
{
    const FlowSettings *flow = &settings->flow;
    const Modes modes = modes_of(&flow->grid, flow->precision, 1, 0);
    const double kmax = largest_wavenumber(&modes);
    printf("resolution:  kmax = %.6g, with modes up to |m| = ", kmax);
    for (int axis = X; axis <= last_axis(&flow->grid); axis++)
        printf("%d%s", modes.cut[axis], axis < last_axis(&flow->grid) ? ", " : "\n");
    describe_resolution(flow, (Log){.prints = true});
    if (flow->forcing.kind == CONSTANT_POWER && flow->physics.viscosity > 0 &&
        is_plain_turbulence(flow))
        print_turbulence(flow);
}

static void print_steps(const Case *settings)
{
    const FlowSettings *flow = &settings->flow;
    if (flow->physics.lacks_velocity && flow->step == 0) {
        printf("steps:       of %d stages, and as many as their error asks for\n",
               scheme_stage_count(flow->scheme));
        return;
    }
    printf("steps:       %s%.0f of %d stages", flow->step > 0 ? "" : "about ",
           expected_steps(settings), scheme_stage_count(flow->scheme));
    printf(flow->step > 0 ? "\n" : ", if the top speed is %.3g\n",
           flow->grid.has_walls ? expected_wall_speed(flow) : 1);
}

/* `run` names one of a sweep, or is NULL. */
static Status print_equations(const FlowSettings *flow, const char *run)
{
    const Physics *physics = &flow->physics;
    System system;
    TRY(system_of(&(Physics){.viscosity = 1, .is_2d = physics->is_2d}, &flow->grid, &system));
    const int plain = system_transforms(&system);
    TRY(flow_stage_system(flow, &system));
    printf("equations:   %s%s%sa stage costs an estimated %.2g plain ones, by the fields that it "
           "transforms\n",
           run ? "as in " : "", run ? run : "", run ? ", " : "",
           (double)system_transforms(&system) / plain);
    TRY(system_of(physics, &flow->grid, &system));
    const char *names[MAX_FIELDS];
    for (int i = 0; i < field_count(physics); i++)
        names[i] = field_name(physics, i);
    system_describe(&system, names, flow->grid.dealias == ONE_HALF ? 3 : 2, stdout);
    return OK;
}

/* A hash that is the same for runs that differ only in their numbers. */
static Status form_of(const FlowSettings *flow, uint64_t *form)
{
    const Physics *physics = &flow->physics;
    System system;
    TRY(system_of(physics, &flow->grid, &system));
    *form = random_key(random_key(system_transforms(&system), flow->grid.dealias),
                       field_count(physics));
    for (int i = 0; i < MAX_DEFINITIONS + MAX_FIELDS; i++) {
        const NamedFormula *formula =
            i < MAX_FIELDS ? &physics->equations[i] : &physics->definitions[i - MAX_FIELDS];
        for (const char *letter = formula->text; *letter; letter++)
            *form = random_key(*form, *letter);
        *form = random_key(*form, 0);
    }
    return OK;
}

static Status print_forms(const Sweep *sweep)
{
    uint64_t forms[sweep_run_count(sweep)];
    int count = 0;
    for (int run = 0; run < sweep_run_count(sweep); run++) {
        Case settings;
        TRY(sweep_case(sweep, run, &settings));
        if (!physics_is_typed(&settings.flow.physics))
            continue;
        TRY(form_of(&settings.flow, &forms[count]));
        int first = 0;
        while (forms[first] != forms[count])
            first++;
        if (first == count)
            TRY(print_equations(&settings.flow, sweep_run_name(sweep, run)));
        count += first == count;
    }
    return OK;
}

/* A stage's time goes with the bytes that it moves through memory. */
static double bytes_per_unit_time(const FlowSettings *flow)
{
    double bytes = 0;
    for (int pass = 0; pass < PASS_COUNT; pass++)
        bytes += (double)pass_bytes(flow, 1, pass);
    return bytes * scheme_stage_count(flow->scheme) / expected_step(flow);
}

static void print_rules(const Case *given, const Plan *plan)
{
    printf("dealiasing:  for a unit of time at a top speed of 1, with each rule's default step\n");
    double two_thirds = 0;
    const bool may_be_cubic =
        physics_is_typed(&given->flow.physics) || given->flow.grid.dealias == ONE_HALF;
    for (Dealias rule = TWO_THIRDS; rule <= (may_be_cubic ? ONE_HALF : PHASE_SHIFT); rule++) {
        Case settings = *given;
        printf("%24s: ", case_word("dealias", (int)rule));
        if (choose_dealiasing(&settings, rule, plan->kmax) != OK) {
            printf("%s\n", failure_message());
            continue;
        }
        settle_path(&settings, plan->gpu);
        const Modes modes = modes_of(&settings.flow.grid, settings.flow.precision, 1, 0);
        const double bytes = bytes_per_unit_time(&settings.flow);
        printf("a %s reaches kmax = %.6g, takes %s per rank, and moves %.3g GB",
               name_run(&settings).text, largest_wavenumber(&modes),
               name_size(rank_bytes(&settings, plan->ranks)).text, bytes / 1e9);
        printf(two_thirds > 0 ? ", or %.2f as much\n" : "\n", bytes / two_thirds);
        two_thirds = rule == TWO_THIRDS ? bytes : two_thirds;
    }
}

/* ./run chooses its rank count from these two lines. */
static void print_ranks(const Case *settings)
{
    const int ranks = useful_ranks(settings);
    printf("ranks:       up to %d %s of use\n", ranks, ranks == 1 ? "is" : "are");
    if (settings->device == DEVICE_CPU)
        return;
    int gpus = 0;
    if (gpu_count(&gpus) == OK)
        printf("this host:   %d GPU%s\n", gpus, plural(gpus));
    else
        printf("this host:   %s\n", failure_message());
}

/* A run's case, with the path that it would take. `is_slow` comes with the reason as the message.
 */
static Status planned_case(const Sweep *sweep, int run, const Plan *plan, Case *settings,
                           bool *is_slow)
{
    TRY(sweep_case(sweep, run, settings));
    *is_slow = planned_device(settings) == GPU && settle_path(settings, plan->gpu) != OK;
    return OK;
}

static Status plan_case(const Sweep *sweep, const Plan *plan)
{
    Case given;
    TRY(sweep_case(sweep, 0, &given));
    Case settings;
    bool is_slow = false;
    TRY(planned_case(sweep, 0, plan, &settings, &is_slow));
    printf("a %s in %s precision, into %s\n", name_run(&settings).text,
           case_word("precision", (int)settings.flow.precision), settings.output.directory);
    if (is_slow)
        printf("pipeline:    library, since the fused path %s\n", failure_message());
    else if (is_simulation(&settings) && planned_device(&settings) == GPU)
        printf("pipeline:    %s\n", settings.flow.path == PATH_LIBRARY ? "library" : "fused");
    print_memory(&settings, plan->ranks);
    print_gpus(&settings, plan);
    print_disk(&settings);
    if (is_simulation(&settings)) {
        if (settings.flow.grid.has_walls)
            describe_wall_resolution(&settings.flow, (Log){.prints = true});
        else
            print_resolution(&settings);
        print_steps(&settings);
    }
    if (physics_is_typed(&settings.flow.physics))
        TRY(print_equations(&settings.flow, NULL));
    if (has_dealiasing_choice(&settings) && !settings.flow.physics.lacks_velocity)
        print_rules(&given, plan);
    print_ranks(&settings);
    note_names((Log){.prints = true}, &settings);
    return OK;
}

/* As for one group of ranks on a GPU. Without --gpu-memory, that is taken to hold any batch. */
static Status print_batches(const Sweep *sweep, const Plan *plan)
{
    const size_t memory = plan->gpu_gib > 0 ? (size_t)(plan->gpu_gib * GIB) : SIZE_MAX;
    const BatchSite site = {GPU, plan->gpu, plan->ranks, plan->batch, {memory, SIZE_MAX}};
    int count = sweep_run_count(sweep);
    int runs[count];
    LikeRuns batches[count];
    for (int run = 0; run < count; run++)
        runs[run] = run;
    TRY(list_batches(sweep, &site, runs, count, batches, &count));
    const char *title = "batches:";
    for (LikeRuns *batch = batches; batch < batches + count; batch++) {
        int total = batch->count;
        for (LikeRuns *other = batch + 1; batch->reason && total > 0 && other < batches + count;
             other++)
            if (other->reason == batch->reason) {
                total += other->count;
                other->count = 0;
            }
        if (total == 0)
            continue;
        printf("%-12s %d run%s, from index %d on: ", title, total, plural(total),
               runs[batch->first]);
        title = "";
        if (batch->reason)
            printf("in turn, since %s\n", batch->reason);
        else
            printf("%d step together, in %s on the GPU and %s on the host\n", batch->members,
                   name_size((double)batch->bytes.device).text,
                   name_size((double)batch->bytes.host).text);
    }
    return OK;
}

static Status plan_sweep(const Sweep *sweep, const Plan *plan)
{
    const int count = sweep_run_count(sweep);
    printf("a sweep of %d run%s, into %s\n", count, plural(count), sweep_directory(sweep));
    printf("%5s  %15s  %15s  %9s  %s\n", "index", "memory per rank", "disk", "work", "folder");
    int largest = 0;
    double most = 0;
    double disk = 0;
    double work = 0;
    Case settings;
    bool is_slow = false;
    char slow[MESSAGE_SIZE] = "";
    for (int run = 0; run < count; run++) {
        TRY(planned_case(sweep, run, plan, &settings, &is_slow));
        if (is_slow)
            snprintf(slow, sizeof slow, "%.500s takes library, since the fused path %.500s",
                     sweep_run_name(sweep, run), failure_message());
        const double bytes = rank_bytes(&settings, plan->ranks);
        printf("%5d  %15s  %15s  %9.2e  %s\n", run, name_size(bytes).text,
               name_size(disk_bytes(&settings)).text, expected_work(&settings),
               sweep_run_name(sweep, run));
        largest = bytes > most ? run : largest;
        most = MAX(most, bytes);
        disk += disk_bytes(&settings);
        work += expected_work(&settings);
    }
    printf("total:       %s of disk, and work of %.2e points × stages\n", name_size(disk).text,
           work);
    if (*slow)
        printf("pipeline:    %s\n", slow);
    TRY(print_batches(sweep, plan));
    TRY(print_forms(sweep));
    printf("largest run: %s\n", sweep_run_name(sweep, largest));
    TRY(planned_case(sweep, largest, plan, &settings, &is_slow));
    print_memory(&settings, plan->ranks);
    print_gpus(&settings, plan);
    print_ranks(&settings);
    return OK;
}

Status command_plan(Arguments arguments)
{
    Plan plan = {.ranks = 1};
    const char *capability = NULL;
    const Option options[] = {
        {"--ranks", .whole = &plan.ranks, .least = 1},
        {"--gpu-memory", .number = &plan.gpu_gib, .least = 1},
        {"--batch", .whole = &plan.batch, .least = 1},
        {"--kmax", .number = &plan.kmax},
        {"--gpu", .text = &capability},
    };
    const char *path = NULL;
    Overrides overrides;
    Sweep *sweep = NULL;
    TRY(take_options(&arguments, options, COUNT_OF(options)));
    if (plan.ranks > MAX_SIDE)
        return FAIL(BAD_INPUT, "--ranks must be at most %d, the most planes of a grid", MAX_SIDE);
    if (find_gpu_model(capability, &plan.gpu) != OK)
        TRY(capability ? BAD_INPUT : find_gpu_model("9.0", &plan.gpu));
    TRY(take_case(arguments, &path, &overrides));
    TRY(sweep_read(path, NULL, overrides, &sweep));
    const Status status =
        sweep_is_given(sweep) ? plan_sweep(sweep, &plan) : plan_case(sweep, &plan);
    sweep_destroy(sweep);
    return status;
}
