/* Any number of a case may follow from a parameter, by a formula or by a rule such as that of
 * physics.kmax_eta. So the case is read again on either side of it, which gives those numbers'
 * slopes to about 1e-10, and to fewer digits at a tiny parameter. From there on the derivative is
 * exact. */
#include "api/c/slopes.h"

#include "api/c/steering.h"
#include "solver/chebyshev/conditions.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

/* Near the cube root of the rounding, where the two errors of a central difference balance. */
static const double NUDGE = 0x1p-17;

/* A tiny parameter does not tell on what scale a number depends on it: compare 1/a with 1 + a. So
 * its nudges rise by this factor, up to that for 1. Those of 0 rise from that for the second. */
static const double RUNG = 0x1p8, LOWEST_RUNG = 0x1p-40;

/* Among the coefficients: a constant power, or the walls' pressure gradient. */
enum { DRIVE = -1 };

/* Into the other case, with the parameters of a set moved. */
static Status read_nudged(TypedCase *typed, uint64_t moved, double nudge)
{
    const Parameter *present = typed->settings->flow.physics.parameters;
    Parameter set[MAX_PARAMETERS];
    memcpy(set, typed->set, sizeof set);
    for (int i = 0; i < MAX_PARAMETERS; i++) {
        if (!(moved >> i & 1))
            continue;
        Parameter *own = set;
        while (*own->name && strcmp(own->name, present[i].name) != 0)
            own++;
        *own = present[i];
        own->value += nudge;
    }
    return typed_case_read(typed, set, typed->settings, &typed->other);
}

/* A step changes its form once a field's mean is no longer conserved. */
static Status check_seals(const Flow *flow, const FlowSettings *other)
{
    System system;
    TRY(system_of(&other->physics, &other->grid, &system));
    return sealed_components(flow, &system) == wall_memory(flow)->sealed
               ? OK
               : FAIL(BAD_INPUT, "at any other value a flux passes through the walls");
}

/* The numbers of a case near the present one. */
typedef struct {
    double offset; /* of the parameter */
    Coefficients numbers;
} Side;

static Status numbers_of(const FlowSettings *flow, Coefficients *numbers)
{
    TRY(coefficients_of(&flow->physics, &flow->grid, numbers));
    *coefficient_named(numbers, DRIVE) =
        flow->grid.has_walls ? flow->physics.walls.pressure_gradient : flow->forcing.power;
    return OK;
}

/* A side on which the case is wrong, as with a negative viscosity, stays as it is: the middle. */
static Status read_side(const Flow *own, TypedCase *typed, int parameter, double nudge, Side *side)
{
    if (read_nudged(typed, (uint64_t)1 << parameter, nudge) != OK)
        return OK;
    const FlowSettings *flow = &typed->other.flow;
    TRY(check_only_equations_differ(typed->settings, &typed->other));
    TRY(flow->grid.has_walls ? check_seals(own, flow) : OK);
    side->offset = flow->physics.parameters[parameter].value -
                   typed->settings->flow.physics.parameters[parameter].value;
    return numbers_of(flow, &side->numbers);
}

/* Where the two sides disagree, there is a jump or a kink, and the flatter one counts. */
static double slope_at(double middle, Side sides[2], int name)
{
    const double rises[2] = {middle - *coefficient_named(&sides[0].numbers, name),
                             *coefficient_named(&sides[1].numbers, name) - middle};
    const double left = -rises[0] / sides[0].offset;
    const double right = rises[1] / sides[1].offset;
    if (isnan(left + right) || fabs(left - right) <= fabs(left + right) / 3)
        return (rises[0] + rises[1]) / (sides[1].offset - sides[0].offset);
    return left * right <= 0 ? 0 : fabs(left) < fabs(right) ? left : right;
}

/* For each number, the slope that best agrees with that of the next larger nudge. */
typedef struct {
    Coefficients middle; /* the numbers themselves */
    Coefficients latest, best;
    Coefficients trust; /* in the best: the inverse of its relative error */
} Ladder;

static Status climb(const Flow *own, TypedCase *typed, int parameter, double nudge, Ladder *ladder)
{
    Side sides[2] = {{0, ladder->middle}, {0, ladder->middle}};
    TRY(read_side(own, typed, parameter, -nudge, &sides[0]));
    TRY(read_side(own, typed, parameter, nudge, &sides[1]));
    Coefficients found = {0};
    for (int side = 0; side < 2 && sides[0].offset != sides[1].offset; side++)
        for (int i = 0; i < sides[side].numbers.count; i++) {
            const int name = sides[side].numbers.names[i];
            const double value = *coefficient_named(&ladder->middle, name);
            const double slope = *coefficient_named(&found, name) = slope_at(value, sides, name);
            const double last = *coefficient_named(&ladder->latest, name);
            const double error = fabs(slope - last) + DBL_EPSILON * fabs(value) * RUNG / nudge;
            double *trust = coefficient_named(&ladder->trust, name);
            double *best = coefficient_named(&ladder->best, name);
            if (fabs(last) / error > *trust) {
                *trust = fabs(last) / error;
                *best = last;
            }
        }
    ladder->latest = found.count > 0 ? found : ladder->latest;
    return OK;
}

static Status find_slopes(const Flow *own, TypedCase *typed, int parameter,
                          const Coefficients *middle, Coefficients *slopes, double *drive)
{
    const double value = fabs(typed->settings->flow.physics.parameters[parameter].value);
    const bool is_tiny = value < 1 / RUNG;
    Ladder ladder = {.middle = *middle};
    double size = isnormal(value) ? value : LOWEST_RUNG;
    do {
        TRY(climb(own, typed, parameter, NUDGE * size, &ladder));
        size *= RUNG;
    } while (is_tiny && size < RUNG);
    if (ladder.latest.count == 0)
        return FAIL(BAD_INPUT, "the case is wrong with any other value near it");
    *slopes = is_tiny ? ladder.best : ladder.latest;
    *drive = *coefficient_named(slopes, DRIVE);
    *coefficient_named(slopes, DRIVE) = 0;
    return OK;
}

static void note_fault(Linearisation *equations, int parameter, const char *cause)
{
    if (cause && !*equations->faults[parameter])
        snprintf(equations->faults[parameter], sizeof *equations->faults, "%.400s", cause);
}

static Status find_sensitivities(const Flow *own, TypedCase *typed, Coefficients *slopes,
                                 Linearisation *equations)
{
    const FlowSettings *flow = &typed->settings->flow;
    Sensitivities *found = &equations->sensitivities;
    uint64_t zeros = 0;
    Coefficients values;
    TRY(numbers_of(flow, &values));
    for (int i = 0; i < MAX_PARAMETERS && *equations->parameters[i].name; i++) {
        if (find_slopes(own, typed, i, &values, &slopes[i], &equations->drive_slopes[i]) != OK)
            note_fault(equations, i, failure_message());
        else if (equations->parameters[i].value == 0)
            zeros |= (uint64_t)1 << i;
    }
    /* A number of the physics that is 0 takes its term away, and that term has a slope. */
    const Case *terms =
        zeros && read_nudged(typed, zeros, TINY_PARAMETER) == OK ? &typed->other : typed->settings;
    values.count--; /* the drive, which no equation reads */
    TRY(sensitivities_of(&terms->flow.physics, &flow->grid, &values, slopes, found));
    /* Outside a stage, the earlier passes would be free of its aliases. */
    if (flow->grid.dealias == PHASE_SHIFT && found->works.system.trip_count > 1)
        return FAIL(BAD_INPUT, "under phase shifts, no parameter may be in a term that has an "
                               "operator on a product within a product");
    return OK;
}

Status linearise_case(const Flow *own, TypedCase *typed, Linearisation *equations)
{
    const FlowSettings *flow = &typed->settings->flow;
    Sensitivities *found = &equations->sensitivities;
    memcpy(equations->parameters, flow->physics.parameters, sizeof equations->parameters);
    equations->forcing = flow->forcing;
    equations->walls = flow->physics.walls;
    TRY(system_of(&flow->physics, &flow->grid, &equations->stage));
    TRY(system_of_adjoint(&flow->physics, &flow->grid, &equations->adjoint));
    Coefficients *slopes = calloc(MAX_PARAMETERS, sizeof *slopes);
    if (!slopes)
        return FAIL(FAILED, "out of host memory");
    const bool has_any = find_sensitivities(own, typed, slopes, equations) == OK;
    free(slopes);
    for (int i = 0; i < MAX_PARAMETERS && *equations->parameters[i].name; i++)
        note_fault(equations, i, has_any ? found->faults[i] : failure_message());
    if (!has_any)
        memset(found, 0, sizeof *found);
    return OK;
}
