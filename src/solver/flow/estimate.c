#include "solver/flow/estimate.h"

#include "platform/base/random.h"
#include "platform/base/ranks.h"
#include "solver/flow/estimate_kernels.h"
#include "spectral/equations/bounds.h"
#include "spectral/equations/damping.h"
#include "spectral/modes/shells.h"

#include <float.h>

/* The errors of a mean that is changing all have one sign, and an ignition multiplies their sum. */
static const double CHANGING_MEAN_SLACK = 0.125;

/* Under phase shifts, the aliases above kmax / 2 are under this many times the size that
 * discount_aliases finds for them, and those below are under this share of those above. Inviscid
 * noise has the most: 1.2 and 0.08. */
static const double FINE_ALIASES = 2, LOW_ALIASES = 0.2;

/* Of the tolerance between walls: what a periodic box has. */
static const double LEAST_SHARE = 0.005;

/* The sizes of gamma add up to 14. */
static const double ROUNDINGS = 16;

/* Under the built-in physics, a field that grows by this factor in a chosen step has just begun. */
static const double SUDDEN = 10;

/* A jump on a wall leaves up to this many times its size in the estimate, however short the step.
 */
static const double JUMP_ERROR = 4;

/* Walls that change leave a layer of error even in a uniform field, which must not be judged
 * against itself. So a field's variation counts as at least this share of their swing, or of the
 * field. */
static const double LEAST_VARIATION = 0.1;

/* For the values that have `stages` behind them. */
static Estimation estimation_of(const Flow *flow, int row, int stages)
{
    const double kmax = largest_wavenumber(&flow->modes);
    /* In a step that is too long for phase shifts, aliases excuse nothing. */
    const bool has_aliases =
        flow->modes.grid.dealias == PHASE_SHIFT &&
        flow->now.last_cfl <= BEYOND_WITH_ALIASES * stable_cfl(flow) * (1 + 1e-5);
    Estimation work = {.modes = flow->modes,
                       .sets = {flow->sample.sets[row][0], flow->sample.sets[row][1]},
                       .values = flow_field(flow, flow->state, flow->stepped.at[row].first),
                       .equation = flow->system.equations[row % flow->fields.count],
                       .gamma = flow->scheme.gamma[stages],
                       .key = random_key(SAMPLE_STREAM, flow->now.steps),
                       .alias_edge = has_aliases ? kmax * kmax / 4 : INFINITY};
    if (stages > 0) {
        const double decay_time = flow->modes.grid.has_walls ? 0 : flow->now.last_step;
        work.stage = scheme_stage(&flow->scheme, stages - 1, decay_time);
        work.stage.eddy_viscosity = flow->eddy_viscosity;
    }
    return work;
}

static Index all_picks(const Estimation *work)
{
    return both_sets(picks_extent(&work->sets[0]), picks_extent(&work->sets[1]));
}

static Status queue_stage(Flow *flow, int stages)
{
    const Precision precision = flow->settings.precision;
    for (int row = 0; row < flow->stepped.count; row++) {
        const Estimation work = estimation_of(flow, row, stages);
        TRY(stages > 0 ? add_estimate_stage(flow->device, precision, all_picks(&work), &work)
                       : begin_estimate(flow->device, precision,
                                        both_sets(segments_extent(&work.sets[0]),
                                                  segments_extent(&work.sets[1])),
                                        &work));
    }
    return OK;
}

Status estimate_begin(Flow *flow)
{
    return queue_stage(flow, 0);
}

Status estimate_and_decay(Flow *flow)
{
    const Precision precision = flow->settings.precision;
    for (int row = 0; row < flow->stepped.count; row++) {
        const Estimation work = estimation_of(flow, row, flow->scheme.stage_count);
        TRY(find_hidden_errors(flow->device, precision, all_picks(&work), &work));
        TRY(decay_modes(flow->device, precision, modes_extent(&flow->modes), &work));
    }
    return OK;
}

/* Root mean squares. */
typedef struct {
    struct {
        double error, start, end;
    } of[MEASURE_COUNT];
    bool is_new, has_mean; /* after the first stage: it was still uniform, and its mean not zero */
    double spoilt;
    double mean; /* of its first component */
} Norms;

static Status find_norms(Flow *flow, int row, Norms *norms)
{
    double sums[ESTIMATE_SUMS] = {0};
    const Estimation work = estimation_of(flow, row, flow->scheme.stage_count);
    const double *planes = flow->planes;
    TRY(finish_estimate(flow->device, flow->settings.precision, all_picks(&work), &work,
                        flow->planes));
    for (int set = 0; set < flow->sample.set_count; set++) {
        const int rows = work.sets[set].lines.rows.count;
        double part[ESTIMATE_SUMS];
        TRY(reduce_planes(flow->comm, planes, rows, ESTIMATE_SUMS, 0, part));
        planes += (size_t)rows * ESTIMATE_SUMS;
        for (int i = 0; i < ESTIMATE_SUMS; i++)
            sums[i] += part[i];
    }
    const double *squares = sums;
    for (int measure = 0; measure < MEASURE_COUNT; measure++, squares += SUMS_OF_MEASURE) {
        norms->of[measure].error = sqrt(squares[ERROR_SQUARE]);
        norms->of[measure].start = sqrt(squares[START_SQUARE]);
        norms->of[measure].end = sqrt(squares[END_SQUARE]);
    }
    norms->is_new = sums[EARLY_FLUCTUATION] == 0;
    norms->has_mean = sums[EARLY_MEAN] > 0;
    norms->spoilt = sums[SPOILT];
    norms->mean = sums[FIRST_MEAN];
    return OK;
}

double rounding_growth(const Grid *grid)
{
    return grid->has_walls ? fmax(pow(grid->n[X] / 16., 2), 1) : 1;
}

double finest_cell(const Modes *modes)
{
    return modes->grid.length[X] / pow(modes->count[X], 2);
}

double estimate_rounding(const Flow *flow)
{
    return ROUNDINGS * rounding_growth(&flow->settings.grid) *
           precision_epsilon(flow->settings.precision);
}

/* The angle by which the finest mode turns, for each cell that the flow crosses. */
double stable_cfl(const Flow *flow)
{
    static const double TURNS[] = {[TWO_THIRDS] = 2 * PI / 3,
                                   [PHASE_SHIFT] = 2 * PI / 3 * 1.4142135623730951,
                                   [ONE_HALF] = PI / 2};
    return flow->scheme.stability_limit / TURNS[flow->settings.grid.dealias];
}

/* The share of the finest wavenumbers up to which a field's modes outlast a step. */
static double lasting_reach(const Flow *flow, int row)
{
    const Modes *modes = &flow->modes;
    const int finest = MAX(modes->cut[X], MAX(modes->cut[Y], modes->cut[Z]));
    double reach = 1;
    for (; reach * finest > 2 && !modes->grid.has_walls; reach /= 2) {
        Vector k;
        for (int axis = X; axis <= Z; axis++)
            k.at[axis] = reach / 2 * modes->unit[axis] * modes->cut[axis];
        if (damping_rate(&flow->system.equations[row].damping, k) * flow->now.last_step < 1)
            break;
    }
    return reach;
}

/* Derivatives raise the rounding of the finest modes most, but damping may take that away at once.
 * If it counted, a stiff equation's floor would grow with the step until it hid the field. */
static void find_lasting_rounding(const Flow *flow, const Magnitude *components, double *errors)
{
    double all[MAX_FIELDS] = {0};
    double last_reach = 0;
    for (int row = 0; row < flow->fields.count; row++) {
        const Field *field = &flow->fields.at[row];
        const double reach = lasting_reach(flow, row);
        Modes lasting = flow->modes;
        for (int axis = X; axis <= Z; axis++)
            lasting.unit[axis] *= reach;
        if (reach != last_reach)
            rounding_of_sides(&flow->system, &lasting, components, all);
        last_reach = reach;
        for (int i = field->first; i < field->first + field->count; i++)
            errors[i] = all[i];
    }
}

/* The size of a field, and of what its own terms add in a step before they cancel. One taken from
 * the other fields would hide a seed magnetic field, and none would stall a fluid in hydrostatic
 * rest. A second round lets one field's rounding drive the others. The terms are those of the
 * step's start, so that a flow which has blown up does not hide behind its own rounding. */
static void find_term_sizes(Flow *flow, const Norms *norms, const double *sizes, double *terms)
{
    const double step = flow->now.last_step;
    double errors[MAX_FIELDS] = {0};
    system_set_time(&flow->system, flow->now.time);
    for (int round = 0; round <= 2; round++) {
        Magnitude components[MAX_FIELDS];
        for (int row = 0; row < flow->fields.count; row++) {
            const Field *field = &flow->fields.at[row];
            const double share = 1 / sqrt(field->count);
            const double start = norms[row].of[MEAN].start;
            double gained = 0;
            for (int i = field->first; i < field->first + field->count; i++)
                gained = hypot(gained, errors[i]);
            gained = step * (gained + flow->force.last.size[field->first] +
                             flow->control.feet[field->first] / estimate_rounding(flow));
            terms[row] = sizes[field->first] + gained;
            for (int i = field->first; i < field->first + field->count; i++)
                components[i] =
                    (Magnitude){copysign(share * start, norms[row].mean),
                                share * norms[row].of[GRADIENT].start, share * (start + gained)};
        }
        if (round < 2)
            find_lasting_rounding(flow, components, errors);
    }
}

/* The components of a vector or a tensor are judged together. */
static void join_components(const FieldTable *fields, Norms *norms, double *terms)
{
    for (int row = fields->count - 1; row > 0; row--) {
        if (fields->at[row].whole == fields->at[row].first)
            continue;
        Norms *whole = &norms[row - 1];
        for (int i = 0; i < MEASURE_COUNT; i++) {
            whole->of[i].error = hypot(whole->of[i].error, norms[row].of[i].error);
            whole->of[i].start = hypot(whole->of[i].start, norms[row].of[i].start);
            whole->of[i].end = hypot(whole->of[i].end, norms[row].of[i].end);
        }
        whole->is_new &= norms[row].is_new;
        whole->has_mean |= norms[row].has_mean;
        terms[row - 1] = hypot(terms[row - 1], terms[row]);
        norms[row] = (Norms){0};
    }
}

/* Under phase shifts the stages hold aliases that cancel only at the step's end, and no shorter
 * step would help them. They come from a field's finest modes and another's gradient, and grow with
 * the step's first power. So what they may explain is taken off, and what is left near the cut-off
 * counts with the gradient. */
static void discount_aliases(const Flow *flow, Norms *norms)
{
    const double kmax = largest_wavenumber(&flow->modes);
    const double step = flow->now.last_step;
    double strain = 0;
    double fine_speed = 0;
    for (int row = 0; row < flow->fields.count && flow->fields.at[row].is_solenoidal; row++) {
        strain += norms[row].of[GRADIENT].end;
        fine_speed += norms[row].of[NEAR_CUTOFF].end;
    }
    for (Norms *own = norms; own < norms + flow->stepped.count; own++) {
        const double fine = own->of[NEAR_CUTOFF].error;
        const double size = own->of[NEAR_CUTOFF].end;
        const double high =
            FINE_ALIASES * step * (strain * size + fine_speed * own->of[GRADIENT].end);
        const double low = LOW_ALIASES * (fine + step * kmax * fine_speed * size);
        own->of[FLUCTUATION].error = larger(0, own->of[FLUCTUATION].error - low);
        own->of[GRADIENT].error = hypot(larger(0, own->of[GRADIENT].error - low * kmax / 2),
                                        larger(0, fine - high) * kmax);
    }
}

/* Each stage interpolates on a grid with another shift, and so errs in another way, by less than
 * the speed in the modes above kmax / 2. No shorter step would help that either. */
static double shift_noise_of_paths(const Flow *flow, const Norms *velocity)
{
    double density = 0;
    for (int axis = X; axis <= last_axis(&flow->modes.grid); axis++)
        density = fmax(density, inverse_spacing(&flow->modes, axis));
    return flow->now.last_step * velocity->of[NEAR_CUTOFF].end * density;
}

bool is_held_tighter(const FlowSettings *settings)
{
    return settings->step == 0 &&
           (physics_is_typed(&settings->physics) || has_eddy_stress(&settings->physics));
}

/* Between walls the tolerance is loose, for turbulence at the largest CFL number. A stiff explicit
 * term holds the step far below that, and its instability would grow until it filled the tolerance.
 * Such noise errs by more than it changes the field, so a tenth of the change is always allowed.
 * The tangents of a laminar flow hold the step down too, and are wanted more exactly. */
static double share_of_tolerance(const Flow *flow, bool is_tangent, double change)
{
    const FlowSettings *settings = &flow->settings;
    if (!settings->grid.has_walls || !(is_held_tighter(settings) || is_tangent) ||
        settings->step > 0)
        return 1;
    const double least =
        fmin(fmax(LEAST_SHARE, change / 10 / settings->tolerance), is_tangent ? WAVE_SHARE : 1);
    return fmin(fmax(pow(2 * flow->now.last_cfl / settings->cfl, 2), least), 1);
}

/* `change` is the measure's in the step, as a share. */
static double slack_of(const Flow *flow, int row, Measure measure, double change)
{
    if (measure == MEAN && takes_steps_back(&flow->settings))
        return fmax(1 - change / flow->settings.tolerance, CHANGING_MEAN_SLACK);
    return share_of_tolerance(flow, row >= flow->fields.count, change) *
           (measure == GRADIENT ? GRADIENT_SLACK : 1);
}

/* Of a value for each field, over those that are judged together with this row's. */
static double of_whole(const Flow *flow, int row, const double *values)
{
    double size = 0;
    FOR_EACH_FIELD(field, &flow->fields)
        if (field->whole == flow->stepped.at[row].first)
            size = hypot(size, values[field->first]);
    return size;
}

static void judge_field(const Flow *flow, int row, const Norms *all, const double *terms,
                        StepError *found)
{
    const Field *field = &flow->stepped.at[row];
    const Norms *norms = &all[row];
    const double smallest = flow->settings.precision == SINGLE ? FLT_MIN : sqrt(DBL_MIN);
    const double rounding = estimate_rounding(flow) * terms[row] + smallest / FLT_EPSILON;
    const double steepest = fmax(sqrt(corner_k_squared(&flow->modes)), shell_width(&flow->modes));
    const double jump = of_whole(flow, row, flow->control.wall_jumps);
    const double swing = fmin(of_whole(flow, row, flow->control.wall_swings), norms->of[MEAN].end);
    const double lacking = fmax(LEAST_VARIATION * swing - norms->of[FLUCTUATION].end, 0);
    for (Measure measure = FLUCTUATION; measure <= MEAN; measure++) {
        const double scale = measure == GRADIENT ? steepest : 1;
        const double floor = rounding * scale;
        const double start = norms->of[measure].start;
        const double end = norms->of[measure].end;
        const double slack = slack_of(flow, row, measure, fabs(end / start - 1));
        const double size = end + (measure == MEAN ? 0 : lacking * scale);
        const double excess = larger(0, norms->of[measure].error - floor);
        const double least = floor / flow->settings.tolerance;
        const double error = larger(0, excess - JUMP_ERROR * jump * scale) / (slack * size + least);
        /* A jump must not tighten the tolerance or take a step back, but the steps follow a
         * feedback by it. */
        const double loose = excess / ((measure == GRADIENT ? GRADIENT_SLACK : 1) * size + least);
        if (jump > 0 && loose > found->with_jumps) {
            found->with_jumps = loose;
            found->jumper = field->phrase;
        }
        const bool is_sudden =
            flow->settings.step == 0 && !takes_steps_back(&flow->settings) && end > SUDDEN * start;
        const bool is_settled =
            !is_sudden && (!norms->is_new || (measure == MEAN && norms->has_mean));
        if (!(error <= found->largest))
            found->subject = field->phrase;
        found->largest = larger(found->largest, error);
        if (is_settled && error > found->settled) {
            found->settled = error;
            found->growth = end / start - 1;
        }
        if (measure == FLUCTUATION || (measure == MEAN && flow->is_taped))
            found->decay = fmax(found->decay, log((start + 100 * floor) / (end + 100 * floor)));
    }
}

/* What is not finite spreads to other fields with each stage, so this is where it began. */
static const char *first_spoilt(const FieldTable *fields, const Norms *norms)
{
    int first = 0;
    for (int row = 1; row < fields->count; row++)
        first = norms[row].spoilt > norms[first].spoilt ? row : first;
    return norms[first].spoilt > 0 ? fields->at[first].phrase : NULL;
}

static Status finish(Flow *flow, StepError *error)
{
    Norms norms[MAX_EQUATIONS] = {0};
    double terms[MAX_FIELDS] = {0};
    *error = (StepError){.subject = flow->fields.at[0].phrase};
    for (int row = 0; row < flow->stepped.count; row++) {
        TRY(find_norms(flow, row, &norms[row]));
        error->sizes[flow->stepped.at[row].first] =
            larger(norms[row].of[MEAN].start, norms[row].of[MEAN].end);
    }
    const char *spoilt = first_spoilt(&flow->stepped, norms);
    find_term_sizes(flow, norms, error->sizes, terms);
    for (int row = flow->fields.count; row < flow->stepped.count; row++)
        terms[row] = error->sizes[flow->stepped.at[row].first];
    join_components(&flow->stepped, norms, terms);
    StepError with_aliases = {0};
    for (int row = 0; row < flow->stepped.count; row++)
        judge_field(flow, row, norms, terms, &with_aliases);
    discount_aliases(flow, norms);
    for (int row = 0; row < flow->stepped.count; row++) {
        judge_field(flow, row, norms, terms, error);
        error->term_sizes[flow->stepped.at[row].first] = terms[row];
    }
    error->path_noise = shift_noise_of_paths(flow, norms);
    error->with_aliases = with_aliases.largest;
    error->subject = spoilt ? spoilt : error->subject;
    return OK;
}

Status estimate_stage(Flow *flow, int number, StepError *error)
{
    return number + 1 < flow->scheme.stage_count ? queue_stage(flow, number + 1)
                                                 : finish(flow, error);
}

static Status sketch(Flow *flow, void *fields, unsigned components, bool skips_mean,
                     Sketches *sketches)
{
    *sketches = (Sketches){0};
    for (int component = 0; component < flow->system.field_count; component++) {
        if (!(components >> component & 1))
            continue;
        const Sketching work = {flow->modes, flow_field(flow, fields, component),
                                random_key(SAMPLE_STREAM, component), skips_mean};
        double sums[SKETCH_SIZE];
        TRY(sketch_modes(flow->device, flow->settings.precision, modes_extent(&flow->modes), &work,
                         flow->planes));
        TRY(reduce_planes(flow->comm, flow->planes, flow->modes.rows.count, SKETCH_SIZE, 0, sums));
        for (int i = 0; i < SKETCH_SIZE; i++)
            sketches->values[field_with(&flow->fields, component)->first][i] += sums[i];
    }
    return OK;
}

Status sketch_fields(Flow *flow, void *fields, unsigned components, Sketches *sketches)
{
    return sketch(flow, fields, components, false, sketches);
}

Status sketch_fluctuations(Flow *flow, void *fields, Sketches *sketches)
{
    return sketch(flow, fields, ~0U, true, sketches);
}

double sketch_distance(const Sketches *a, const Sketches *b, int field)
{
    double square = 0;
    for (int i = 0; i < SKETCH_SIZE; i++)
        square += pow(a->values[field][i] - (b ? b->values[field][i] : 0), 2);
    return sqrt(square / SKETCH_SIZE);
}
