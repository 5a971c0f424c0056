#include "solver/flow/held_force.h"

#include "solver/flow/estimate.h"

/* The error is of first order, so it has a tolerance of its own. That holds for the recent peaks of
 * the field and of the force's rate of change: steps that followed each swing would make the errors
 * add up. The present values have a looser one. */
static const double TOLERANCE = 3e-4, LOOSE_TOLERANCE = 1e-2;

/* In each step a peak fades by this, and the rate's rises by at most this, so that one jump of the
 * force is soon forgotten. */
static const double FADING = 0.998, STEEPEST_RISE = 1.5;

/* A force that keeps changing by its own size is meant to be rough, and no step would follow it. */
enum { MOST_ROUGH_CHANGES = 4 };

static double step_for(double tolerance, double size, double rate)
{
    return sqrt(2 * tolerance * size / rate);
}

static double smooth_step(double size, double rate, double *peak_size, double *peak_rate)
{
    *peak_size = fmax(FADING * *peak_size, size);
    *peak_rate =
        *peak_rate == 0 ? rate : fmax(FADING * *peak_rate, fmin(rate, STEEPEST_RISE * *peak_rate));
    return fmin(step_for(TOLERANCE, *peak_size, *peak_rate), step_for(LOOSE_TOLERANCE, size, rate));
}

double held_force_step(Flow *flow)
{
    HeldForce *held = &flow->control.force;
    const Sketches *force = &flow->force.added_sketches;
    double step = INFINITY;
    bool has_changed = false;
    bool is_rough = false;
    FOR_EACH_FIELD(field, &flow->fields) {
        const int i = field->first;
        const double change = sketch_distance(force, &held->last, i);
        const double size = flow->control.sizes[i];
        if (change == 0 || size == 0)
            continue;
        const double rate = change / flow->now.last_step;
        const bool jumps = change > sketch_distance(force, NULL, i) / 2;
        step =
            fmin(step, jumps ? step_for(TOLERANCE, size, rate)
                             : smooth_step(size, rate, &held->peak_sizes[i], &held->peak_rates[i]));
        has_changed = true;
        is_rough |= jumps;
    }
    held->last = *force;
    if (has_changed)
        held->rough_changes = is_rough ? held->rough_changes + 1 : 0;
    const bool is_followed =
        flow->force.added_follows_steps && held->rough_changes <= MOST_ROUGH_CHANGES;
    return is_followed ? step : INFINITY;
}
