/* Any number of a case may follow from a parameter, by a formula or by a rule such as that of
 * physics.kmax_eta. So the case is read again on either side of it, which gives those numbers'
 * slopes to 1e-8 or better. From there on the derivative is exact. */
#include "api/c/slopes.h"

#include "api/c/steering.h"
#include "solver/chebyshev/conditions.h"

#include <stdlib.h>
#include <string.h>

/* Near the cube root of the rounding, where the two errors of a central difference balance. */
static const double NUDGE = 0x1p-17;

/* A number that moves by less than this share of a nudge is mostly rounding, as 1 + a is for a tiny
 * a. It gets a larger nudge. */
static const double FAINT = 0x1p-8;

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

/* A side on which the case is wrong, as with a negative viscosity, gives way to the middle. */
static Status read_side(const Flow *own, TypedCase *typed, int parameter, double nudge, Side *side)
{
    const bool is_valid = nudge != 0 && read_nudged(typed, (uint64_t)1 << parameter, nudge) == OK;
    const Case *end = is_valid ? &typed->other : typed->settings;
    const FlowSettings *flow = &end->flow;
    TRY(check_only_equations_differ(typed->settings, end));
    TRY(flow->grid.has_walls && is_valid ? check_seals(own, flow) : OK);
    TRY(coefficients_of(&flow->physics, &flow->grid, &side->numbers));
    *coefficient_named(&side->numbers, DRIVE) =
        flow->grid.has_walls ? flow->physics.walls.pressure_gradient : flow->forcing.power;
    side->offset = flow->physics.parameters[parameter].value -
                   typed->settings->flow.physics.parameters[parameter].value;
    return OK;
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

/* Finds those that are not `known` yet, by a nudge of a parameter of this size. */
static Status nudge_slopes(const Flow *own, TypedCase *typed, int parameter, double size,
                           Coefficients *known, Coefficients *slopes)
{
    Side middle;
    Side sides[2];
    TRY(read_side(own, typed, parameter, 0, &middle));
    TRY(read_side(own, typed, parameter, -NUDGE * size, &sides[0]));
    TRY(read_side(own, typed, parameter, NUDGE * size, &sides[1]));
    if (sides[0].offset == sides[1].offset)
        return slopes->count > 0
                   ? OK
                   : FAIL(BAD_INPUT, "the case is wrong with any other value near it");
    for (const Side *side = sides; side < sides + 2; side++)
        for (int i = 0; i < side->numbers.count; i++) {
            const int name = side->numbers.names[i];
            const double value = *coefficient_named(&middle.numbers, name);
            double *slope = coefficient_named(slopes, name);
            if (*coefficient_named(known, name) != 0)
                continue;
            *slope = slope_at(value, sides, name);
            *coefficient_named(known, name) = fabs(*slope) * size > FAINT * fabs(value);
        }
    return OK;
}

static Status find_slopes(const Flow *own, TypedCase *typed, int parameter, Coefficients *slopes,
                          double *drive)
{
    const double value = typed->settings->flow.physics.parameters[parameter].value;
    Coefficients known = {0};
    Coefficients found = {0};
    double size = isnormal(value) ? fabs(value) : 1;
    do {
        TRY(nudge_slopes(own, typed, parameter, size, &known, &found));
        size /= FAINT;
    } while (size < 1);
    *drive = *coefficient_named(&found, DRIVE);
    *coefficient_named(&found, DRIVE) = 0;
    *slopes = found;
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
    for (int i = 0; i < MAX_PARAMETERS && *equations->parameters[i].name; i++) {
        if (find_slopes(own, typed, i, &slopes[i], &equations->drive_slopes[i]) != OK)
            note_fault(equations, i, failure_message());
        else if (equations->parameters[i].value == 0)
            zeros |= (uint64_t)1 << i;
    }
    /* A number of the physics that is 0 takes its term away, and that term has a slope. */
    const Case *terms =
        zeros && read_nudged(typed, zeros, 1e-30) == OK ? &typed->other : typed->settings;
    Coefficients values;
    TRY(coefficients_of(&flow->physics, &flow->grid, &values));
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
