#include "solver/flow/control.h"

#include "platform/base/files.h"
#include "solver/flow/forces.h"
#include "solver/flow/held_force.h"
#include "solver/flow/lookahead.h"

#include <float.h>
#include <inttypes.h>

/* The first step is this share of the flow's scale of time. The next ones may grow faster than
 * twofold, as far as an estimate that is hidden by rounding would allow. */
static const double FIRST_STEP = 0x1p-20, FAST_GROWTH = 128, SAFETY = 0.95;

/* In tolerances: the errors that are worth a warning, and the least that passes the stability
 * limit. Under that, rounding would grow for many steps before the estimate saw it. */
static const double LONG_FIXED_STEP = 4, LONG_CHOSEN_STEP = 50, VISIBLE = 0.01;

/* A step that errs by more tolerances than this is taken back, if it can be. */
static const double TAKEN_BACK = 4;

/* Some errors are of a field's own size however short the step. So a field may begin to grow from
 * zero in a step of the first share of the time, and any finite step of the second stands. */
static const double ONSET = 1e-7, SHORTEST = 1e-11;

/* A caller who replaces a whole field shortens the step by this factor. */
static const double SHOCK = 1000, SHOCK_MEMORY = 0.95;

static FilePath cfl_sentence(const Flow *flow)
{
    if (flow->settings.physics.lacks_velocity)
        return (FilePath){0};
    return file_path("Step %" PRId64 " had a CFL number of %.3g. ", flow->now.steps,
                     flow->now.last_cfl);
}

#define USUAL_CAUSES                                                                               \
    "a log, a root or a power of a negative number, a division by zero, or growth without bound"

Status fail_as_not_finite(const Flow *flow, const char *subject)
{
    const FlowSettings *settings = &flow->settings;
    const char *key = settings->step > 0                 ? "step"
                      : settings->physics.lacks_velocity ? "tolerance"
                                                         : "cfl";
    return FAIL(FAILED, "%s is not finite at t = %g. %sLower time.%s%s", subject, flow->now.time,
                cfl_sentence(flow).text, key,
                physics_is_typed(&settings->physics) ? ", or look in equations for " USUAL_CAUSES
                                                     : "");
}

/* A constant power fills a nearly empty band at a rate that no fixed step follows. That is harmless
 * while the flow has no more than twice the energy that one step injects. */
static bool is_being_filled(const Flow *flow, const StepError *error)
{
    const Forcing *forcing = &flow->settings.forcing;
    const double speed = error->sizes[VELOCITY_FIELD];
    return forcing->kind == CONSTANT_POWER && flow->now.steps == 1 &&
           speed * speed / 2 <= 2 * forcing->power * flow->now.last_step;
}

/* The estimate of an unstable mode is at least 0.4 of it. So this finds one that adds 1% to the
 * energy in a step, or under a force one that has a sixteenth of it. A force's first effect may be
 * too sudden for the step and yet harmless. So may a layer at a wall, and there growth.h decides.
 */
static bool is_ruinous(const Flow *flow, const StepError *error)
{
    const double forced = flow->now.steps == 1 ? 0.4 : 0.1;
    const double limit = forces_are_on(flow) ? forced : error->growth > 0.005 ? 0.045 : 0.1;
    return !flow->settings.grid.has_walls && error->growth > 0 && error->settled > limit &&
           !is_being_filled(flow, error);
}

/* Of the advection and the waves together. A flow that is speeding up is taken at the step's end.
 */
static double stable_step(const Flow *flow, double cfl_rate)
{
    const FlowTime *now = &flow->now;
    const double rate =
        cfl_rate / stable_cfl(flow) + flow->frequency / flow->scheme.stability_limit;
    const double rise =
        now->last_step > 0 ? (cfl_rate - now->last_cfl / now->last_step) / now->last_step : 0;
    return 2 / (rate + sqrt(rate * rate + 4 * fmax(rise, 0) / stable_cfl(flow)));
}

/* Between walls the tolerance is loose, and a wave must not lose to it in every one of its many
 * periods. So its own estimate, (frequency × step)² / 2, is held to a small part of that. */
static double wave_step(const Flow *flow)
{
    const FlowSettings *settings = &flow->settings;
    const Physics *physics = &settings->physics;
    if (!settings->grid.has_walls)
        return INFINITY;
    const double rise = buoyancy_slope(physics, settings->grid.length[X]);
    return sqrt(2 * WAVE_SHARE * settings->tolerance) / hypot(flow->frequency, sqrt(fmax(rise, 0)));
}

static double longest_step(const Flow *flow, double cfl_rate)
{
    const double stable = stable_step(flow, cfl_rate);
    const double error =
        flow->control.error * pow(stable / flow->now.last_step, flow->scheme.order);
    const double beyond =
        flow->settings.grid.dealias == PHASE_SHIFT ? BEYOND_WITH_ALIASES : INFINITY;
    const double longest = fmin(flow->settings.cfl / cfl_rate, wave_step(flow));
    return fmin(longest, error > VISIBLE * flow->settings.tolerance ? beyond * stable : stable);
}

static double allowed_step(Flow *flow, double cfl_rate, double remaining)
{
    StepControl *control = &flow->control;
    const double longest = fmin(longest_step(flow, cfl_rate), held_force_step(flow));
    if (control->step == 0) {
        control->step =
            fmax(FIRST_STEP * fmin(fmin(longest, remaining), 1), SHORTEST * flow->now.time);
        control->is_starting = true;
    } else if (control->is_starting && control->step > longest / 2) {
        control->step = fmin(control->step, fmax(longest / 2, 2 * flow->now.last_step));
        control->is_starting = false;
    }
    return fmin(fmin(control->step, longest), control->next_try > 0 ? control->next_try : INFINITY);
}

static Status choose_by_error(Flow *flow, double cfl_rate, double until, double *step)
{
    StepControl *control = &flow->control;
    const double remaining = until - flow->now.time;
    Lookahead ahead = {.step = control->allowed = allowed_step(flow, cfl_rate, remaining)};
    TRY(look_ahead(flow, until, &ahead));
    if (ahead.follows_jump) {
        control_restart(flow);
        ahead.step = control->allowed = allowed_step(flow, cfl_rate, remaining);
        TRY(look_ahead(flow, until, &ahead));
    }
    if (ahead.step < remaining && ahead.step <= 64 * DBL_EPSILON * flow->now.time + DBL_MIN)
        return FAIL(FAILED,
                    "the time step shrinks without end at t = %.9g: it is %.3g, and %s still "
                    "changes too fast for it",
                    flow->now.time, ahead.step,
                    control->subject ? control->subject : flow->fields.at[0].phrase);
    control->crosses_jump = ahead.crosses_jump;
    control->nears_pulse = ahead.nears_pulse;
    *step = ahead.step;
    return OK;
}

Status control_choose(Flow *flow, double cfl_rate, double until)
{
    if (!isfinite(cfl_rate))
        return fail_as_not_finite(flow, "the flow");
    const double remaining = until - flow->now.time;
    double step = flow->settings.step;
    if (step == 0)
        TRY(choose_by_error(flow, cfl_rate, until, &step));
    flow->now.last_step = remaining <= step * (1 + STRETCH) ? remaining : step;
    flow->now.last_cfl = flow->now.last_step * cfl_rate;
    find_feet(flow, until);
    return OK;
}

/* The factor comes in sixteenths of an octave, so that two runs which differ by rounding, as on two
 * devices, nearly always take the same steps. */
static double scaled_step(const Flow *flow, double factor)
{
    return flow->now.last_step * exp2(floor(16 * log2(factor)) / 16);
}

static double step_for_error(const Flow *flow, double error)
{
    const double excess = error / flow->settings.tolerance;
    return scaled_step(flow, SAFETY * pow(excess, -1.0 / flow->scheme.order));
}

/* Decay is exact, but terms that were negligible beside a field come to matter as it falls. So it
 * may fall by one e-fold in a step. */
static void plan_next_step(Flow *flow, double error, double decay)
{
    StepControl *control = &flow->control;
    const double taken = flow->now.last_step;
    double most = fmax(2 * taken, control->allowed);
    if (control->is_starting)
        most = fmax(most,
                    fmin(FAST_GROWTH * taken, step_for_error(flow, fmax(error, control->error) +
                                                                       estimate_rounding(flow))));
    const double fitting = fmin(step_for_error(flow, error), scaled_step(flow, 1 / decay));
    control->is_starting &= fitting > 2 * taken && 2 * taken >= control->allowed;
    control->first_try = control->next_try = 0;
    control->step = control->crosses_jump ? 0 : fmin(fmax(fitting, taken / 10), most);
}

Status control_review(const Flow *flow, const StepError *error, double particles,
                      StepControl *earlier, bool *is_too_long)
{
    const double taken = flow->now.last_step;
    const double first_try = fmax(earlier->first_try, taken);
    const double time = fmax(flow->now.time, first_try);
    /* A step that is lost in the state's rounding would stand, and get nowhere. */
    const bool is_shortest = taken <= fmax(SHORTEST, estimate_rounding(flow)) * time;
    const bool allows_onset =
        earlier->step == 0 || flow->control.crosses_jump || taken <= ONSET * time;
    const bool is_finite = isfinite(error->largest);
    const double worst = fmax(allows_onset ? error->settled : error->largest, particles);
    *is_too_long = !is_finite || (worst > TAKEN_BACK * flow->settings.tolerance && !is_shortest);
    if (!*is_too_long)
        return OK;
    earlier->first_try = earlier->next_try = 0;
    if (is_shortest)
        return FAIL(FAILED,
                    "the equation of %s is not finite at t = %.9g, however short the step. Look "
                    "for " USUAL_CAUSES,
                    error->subject, flow->now.time);
    earlier->first_try = first_try;
    earlier->next_try = fmax(is_finite ? step_for_error(flow, worst) : 0, taken / 10);
    earlier->is_starting = false;
    return OK;
}

static void warn_of_long_step(Flow *flow, const char *subject, double error)
{
    const bool is_fixed = flow->settings.step > 0;
    const double tolerance = flow->settings.tolerance;
    if (flow->control.has_warned ||
        error <= (is_fixed ? LONG_FIXED_STEP : LONG_CHOSEN_STEP) * tolerance)
        return;
    flow->control.has_warned = true;
    log_line(
        flow->log,
        "warning: the step to t = %g was too long for %s: its estimated error is %.2g, against "
        "a time.tolerance of %g. Lower time.%s",
        flow->now.time, subject, error, tolerance,
        is_fixed ? "step, or leave it out to have each step chosen" : "cfl or time.tolerance");
}

/* The error of a field that has just begun to grow from zero falls from step to step, and that of
 * an instability does not. */
Status control_judge(Flow *flow, const StepError *error, double particles)
{
    StepControl *control = &flow->control;
    if (!isfinite(error->largest + particles))
        return fail_as_not_finite(flow, error->subject);
    const bool persists = error->largest > 0.7 * control->largest;
    const double worst = fmax(error->largest, error->with_jumps);
    control->subject = particles > worst        ? "the particles"
                       : worst > error->largest ? error->jumper
                                                : error->subject;
    control->error = error->with_aliases;
    control->largest = error->largest;
    control->shock *= SHOCK_MEMORY;
    for (int field = 0; field < MAX_FIELDS; field++) {
        control->sizes[field] = error->sizes[field];
        control->largest_terms[field] =
            fmax(control->largest_terms[field], error->term_sizes[field]);
    }
    const bool is_fixed = flow->settings.step > 0;
    if (is_fixed && persists && is_ruinous(flow, error))
        return FAIL(
            FAILED,
            "the time step is too long, and has ruined %s at t = %g: its estimated error is "
            "%.0f%% of it. %sRun the same case "
            "again with a time.step below %g, or with none, and it goes on from its last "
            "checkpoint, if it has one",
            error->subject, flow->now.time, 100 * error->settled, cfl_sentence(flow).text,
            flow->settings.step);
    /* The foot of a pulse errs by much of itself, but by little of what is to come. So does a field
     * that is passing through zero. */
    const bool is_excused = control->nears_pulse || (!is_fixed && error->growth < -0.5);
    if (!is_excused && !takes_steps_back(&flow->settings))
        warn_of_long_step(flow, control->subject, fmax(persists ? error->settled : 0, particles));
    if (is_fixed)
        control_restart(flow);
    else
        plan_next_step(flow, fmax(worst, particles), error->decay);
    return OK;
}

void control_restart(Flow *flow)
{
    flow->control.step = 0;
}

void control_note_change(Flow *flow, const Sketches *before, const Sketches *after)
{
    double share = 0;
    FOR_EACH_FIELD(field, &flow->fields) {
        const double size = fmax(sketch_distance(before, NULL, field->first),
                                 sketch_distance(after, NULL, field->first));
        share = fmax(share, sketch_distance(before, after, field->first) / (size + DBL_MIN));
    }
    control_note_shock(flow, share);
}

/* The last estimates have seen changes like the recent ones, so only a larger one counts. */
void control_note_shock(Flow *flow, double share)
{
    StepControl *control = &flow->control;
    if (share > 2 * control->shock) {
        control->step /= 1 + SHOCK * (share - 2 * control->shock);
        control->error = 0;
    }
    if (control->unsettled_walls)
        control_note_layer(flow, share);
    control->shock = fmax(control->shock, share);
}

/* A step that makes a layer errs by a tenth of the jump, unless diffusion hardly crosses a cell in
 * it. */
void control_note_layer(Flow *flow, double share)
{
    StepControl *control = &flow->control;
    const double finest = finest_cell(&flow->modes);
    double diffusivity = 0;
    for (int row = 0; row < flow->fields.count; row++)
        diffusivity = fmax(diffusivity, flow->system.equations[row].damping.diffusivity);
    if (share > 2 * control->shock)
        control->step =
            fmin(control->step, finest * finest / diffusivity / (share - 2 * control->shock));
    control->shock = fmax(control->shock, share);
}
