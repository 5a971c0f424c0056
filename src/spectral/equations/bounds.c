#include "spectral/equations/bounds.h"

#include "language/expression/interpreter.h"
#include "language/expression/tree.h"
#include "platform/base/random.h"
#include "spectral/equations/damping.h"
#include "spectral/modes/shells.h"

#include <float.h>

typedef struct {
    int size;
    Complex at[MAX_EQUATIONS][MAX_EQUATIONS]; /* [from][to] */
} Matrix;

static bool is_constant_in_time(const System *system, const Summand *summand)
{
    const Instruction *clock = &system->tables.code.instructions[system->clock.first];
    for (int i = 0; i < system->clock.count; i++)
        if (clock[i].opcode == STORE_OUTPUT && clock[i].index == summand->constant - 1)
            return false;
    return true;
}

static void fill_matrix(const System *system, Vector k, Matrix *matrix)
{
    *matrix = (Matrix){.size = system->field_count};
    for (int to = 0; to < matrix->size; to++) {
        const Span span = last_trip(system)->linear[to];
        for (int i = span.first; i < span.first + span.count; i++) {
            const Summand *summand = &system->tables.summands[i];
            if (summand->source != UNITY && isfinite(summand->factor) &&
                is_constant_in_time(system, summand))
                matrix->at[summand->source][to] = add(matrix->at[summand->source][to],
                                                      apply_summand(summand, k, complex_of(1, 0)));
        }
    }
    for (const Equation *own = system->equations; own < system->equations + system->equation_count;
         own++)
        for (int from = 0; from < matrix->size && own->field_count > 1; from++) {
            Complex *vector = &matrix->at[from][own->field];
            Complex whole[3] = {vector[X], vector[Y], vector[own->field_count - 1]};
            project(k, whole);
            for (int i = 0; i < own->field_count; i++)
                vector[i] = whole[i];
        }
}

/* By Gelfand's formula: the 2ⁿ-th root of the norm of its 2ⁿ-th power. */
static double spectral_radius(Matrix *matrix)
{
    const int n = matrix->size;
    Complex old[n][n];
    double logarithm = 0;
    for (int round = 0; round < DBL_MANT_DIG + 3; round++) {
        double norm = 0;
        for (int i = 0; i < n * n; i++)
            norm += fabs(matrix->at[i / n][i % n].re) + fabs(matrix->at[i / n][i % n].im);
        if (norm == 0)
            return 0;
        logarithm += ldexp(log(norm), -round);
        for (int i = 0; i < n * n; i++) {
            old[i / n][i % n] = scale(1 / norm, matrix->at[i / n][i % n]);
            matrix->at[i / n][i % n] = complex_of(0, 0);
        }
        for (int i = 0; i < n * n; i++)
            for (int j = 0; j < n && inner(old[i / n][i % n], old[i / n][i % n]) > 0; j++)
                matrix->at[i / n][j] =
                    add(matrix->at[i / n][j], multiply(old[i / n][i % n], old[i % n][j]));
    }
    return exp(logarithm);
}

double linear_frequency(const System *system, const Modes *modes)
{
    const double corner = corner_k_squared(modes);
    double highest = 0;
    bool has_any = false;
    for (int i = 0; i < system->field_count; i++)
        has_any |= last_trip(system)->linear[i].count > 0;
    /* Each mode number is -1, 0 or 1, times 1 or the cut. Half of those are the others' mirrors.
     * Between walls this bounds the step tightly, so the finest modes are left to the estimate. */
    for (int number = 0; number < 2 * 14 && has_any; number += 1 + system->has_walls) {
        Vector k;
        for (int axis = X, digits = number / 2; axis <= Z; axis++, digits /= 3)
            k.at[axis] = modes->unit[axis] * (digits % 3 - 1) *
                         (number % 2 ? modes->cut[axis] : MIN(modes->cut[axis], 1));
        const double shrink = sqrt(fmin(corner / length_squared(k), 1));
        k = (Vector){{shrink * k.at[X], shrink * k.at[Y], shrink * k.at[Z]}};
        double damping = INFINITY;
        for (int i = 0; i < system->equation_count; i++)
            damping = fmin(damping, damping_rate(&system->equations[i].damping, k));
        Matrix matrix;
        fill_matrix(system, k, &matrix);
        const double radius = spectral_radius(&matrix);
        highest = radius > damping ? fmax(highest, radius) : highest;
    }
    return highest;
}

/* ---- A running error analysis, of typical values. Errors add as independent ones do. ---- */

/* A derivative's value is the slope, but rounding is white, and so grows with the highest k. */
static Magnitude sum_of(const System *system, const Modes *modes, Span span,
                        const Magnitude *sources)
{
    const double corner = corner_k_squared(modes);
    const Vector k = {{modes->unit[X] * modes->cut[X], modes->unit[Y] * modes->cut[Y],
                       modes->unit[Z] * modes->cut[Z]}};
    Magnitude sum = {0};
    for (int i = span.first; i < span.first + span.count; i++) {
        const Summand *summand = &system->tables.summands[i];
        const Magnitude source =
            summand->source == UNITY ? (Magnitude){1, 0, 1} : sources[summand->source];
        Summand unsmoothed = *summand;
        unsmoothed.spread = 0;
        const double size = summand_size(&unsmoothed, k);
        const bool derives = summand->powers[X] + summand->powers[Y] + summand->powers[Z] > 0 ||
                             summand->exponent > 0;
        sum.value += size * (derives && corner > 0 ? source.slope / sqrt(corner) : source.value);
        sum.slope += fabs(size) * source.slope;
        sum.errors = hypot(sum.errors, size * source.errors);
    }
    return sum;
}

static double finite_part(double value)
{
    return isfinite(value) ? value : 0;
}

/* An operation passes on its operands' errors by its slopes, which a small change shows. */
static Magnitude operated(Instruction step, const Magnitude *registers)
{
    static const double CHANGE = 1e-6;
    const Magnitude operands[3] = {registers[step.a], registers[step.b], registers[step.c]};
    const bool is_smooth = OPERATIONS[step.opcode].slopes[0] || step.opcode == OP_CHOICE;
    const int count = step.opcode == OP_CHOICE                   ? 3
                      : OPERATIONS[step.opcode].syntax == OF_ONE ? 1
                                                                 : 2;
    Magnitude result = {0};
    for (int changed = -1; changed < (is_smooth ? count : 0); changed++) {
        double at[3];
        double value = 0;
        for (int i = 0; i < 3; i++)
            at[i] = operands[i].value +
                    (i == changed && (i > 0 || count < 3) ? CHANGE * operands[i].errors : 0);
        operate_on_block(step.opcode, &at[0], &at[1], &at[2], 1, &value);
        if (changed < 0)
            result.value = finite_part(value);
        else
            result.errors = hypot(result.errors, finite_part((value - result.value) / CHANGE));
    }
    result.errors = fmax(result.errors, fabs(result.value));
    return result;
}

/* At one of many points that lie evenly in the box. Returns whether the point mattered. */
static bool add_products(const System *system, const Grid *grid, const Group *group, int point,
                         const Magnitude *inputs, Magnitude *products)
{
    const Code *code = &system->tables.code;
    Magnitude registers[REGISTERS] = {0};
    bool varies = false;
    for (int i = 0; i < group->routine.count; i++) {
        const Instruction step = code->instructions[group->routine.first + i];
        Magnitude *to = &registers[step.to];
        varies |= step.opcode == LOAD_VARIABLE;
        if (step.opcode == STORE_OUTPUT) {
            to = &products[step.index];
            *to = (Magnitude){registers[step.a].value, 0,
                              fmax(point > 0 ? to->errors : 0, registers[step.a].errors)};
        } else if (step.opcode == LOAD_INPUT) {
            *to = inputs[step.index];
        } else if (step.opcode == LOAD_VARIABLE) {
            *to = (Magnitude){.value = grid->length[step.index] *
                                       random_uniform(random_key(point, step.index))};
        } else {
            *to = step.opcode == LOAD_CONSTANT ? (Magnitude){.value = code->constants[step.index]}
                                               : operated(step, registers);
        }
    }
    return varies;
}

void rounding_of_sides(const System *system, const Modes *modes, const Magnitude *components,
                       double *errors)
{
    enum { POINTS = 16 };
    Magnitude fields[UNITY];
    for (int i = 0; i <= system->field_count; i++) /* the last is the pressure */
        fields[i] = i < system->field_count ? components[i] : (Magnitude){0};
    for (const Trip *trip = system->trips; trip < system->trips + system->trip_count; trip++) {
        Magnitude columns[MAX_INPUTS];
        Magnitude inputs[MAX_INPUTS];
        Magnitude products[MAX_PRODUCTS];
        Magnitude terms[MAX_PRODUCTS];
        for (int i = 0; i < trip->column_count; i++)
            columns[i] = sum_of(system, modes, trip->columns[i], fields);
        for (int i = 0; i < trip->input_count; i++)
            inputs[i] = sum_of(system, modes, trip->inputs[i], columns);
        for (const Group *group = trip->groups; group < trip->groups + trip->group_count; group++)
            for (int point = 0;
                 add_products(system, &modes->grid, group, point, inputs, products) &&
                 point < POINTS;)
                point++;
        for (int i = 0; i < trip->term_count; i++)
            terms[i] = sum_of(system, modes, trip->terms[i], products);
        for (int i = 0; i < trip->target_count; i++) {
            const Magnitude nonlinear = sum_of(system, modes, trip->nonlinear[i], terms);
            Magnitude sum = sum_of(system, modes, trip->linear[i], fields);
            sum.value += nonlinear.value;
            sum.errors = finite_part(hypot(sum.errors, nonlinear.errors));
            if (trip == last_trip(system))
                errors[i] = sum.errors;
            else
                fields[trip->scratch[i]] = sum;
        }
    }
}

static bool passes_mean(const Summand *summand)
{
    return !summand->has_exponent &&
           summand->powers[X] + summand->powers[Y] + summand->powers[Z] == 0;
}

static bool any_passes_mean(const System *system, Span span)
{
    bool passes = false;
    for (int i = span.first; i < span.first + span.count; i++)
        passes |= passes_mean(&system->tables.summands[i]);
    return passes;
}

bool changes_mean(const System *system, const Equation *equation)
{
    bool changes = damping_rate(&equation->damping, (Vector){{0, 0, 0}}) != 0;
    for (int i = 0; i < equation->field_count; i++) {
        const Summand *first = system->tables.summands + equation->nonlinear[i].first;
        changes |= any_passes_mean(system, equation->early[i]) ||
                   any_passes_mean(system, equation->late[i]);
        for (const Summand *own = first; own < first + equation->nonlinear[i].count; own++)
            changes |=
                passes_mean(own) && any_passes_mean(system, last_trip(system)->terms[own->source]);
    }
    return changes;
}
