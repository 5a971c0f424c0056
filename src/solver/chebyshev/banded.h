/* The implicit systems of one column and one parity, in the rows of chebyshev.h. Only kernels
 * include this.
 *
 * A sweep down from the highest degree writes each coefficient in terms of lower ones, and carries
 * the wall conditions, whose rows are full, along with it. These then give the lowest coefficients,
 * and a sweep up gives the rest. No pivoting is needed. */
#pragma once

#include "solver/chebyshev/column.h"

typedef struct {
    const Integrals *integrals;
    Wide *values;       /* the right-hand side, and then the solution; `pitch` apart */
    double *factors[2]; /* scratch, likewise */
    int64_t pitch;
    int parity, top;
    double k_squared, diffusion;
    double stiffening;    /* see stage.h */
    const Complex *start; /* the series that it measures a change from */
} Banded;

/* y_n = rest + near × y_(n-2) + far × y_(n-4) */
typedef struct {
    Wide rest;
    double near, far;
} Eliminated;

/* A wall condition's sum over all degrees from n - 2 up: rest + own × y_n + next × y_(n-2) */
typedef struct {
    Wide rest;
    double own, next;
} WallSum;

POINTWISE void load_downward(const Banded *system, int n, Wide values[AHEAD])
{
    UNROLLED
    for (int i = 0; i < AHEAD; i++)
        values[i] = system->values[MAX(n - 2 * i, system->parity) * system->pitch];
}

/* Given y_(first - 2) and y_(first - 4), finds the rest. It returns what they add to the solution
 * and to a derivative of it at the wall. */
POINTWISE void sweep_up(const Banded *system, int first, Wide near, Wide far, int bands, int order,
                        Wide sums[2])
{
    for (int n = first; n <= system->top; n += 2 * AHEAD) {
        Eliminated rows[AHEAD];
        UNROLLED
        for (int i = 0; i < AHEAD; i++) {
            const int64_t at = MIN(n + 2 * i, system->top) * system->pitch;
            rows[i].rest = system->values[at];
            rows[i].near = system->factors[0][at];
            rows[i].far = bands == 2 ? system->factors[1][at] : 0;
        }
        UNROLLED
        for (int i = 0; i < AHEAD; i++) {
            if (n + 2 * i > system->top)
                break;
            const Wide y = wide_add(wide_add(rows[i].rest, rows[i].far, far), rows[i].near, near);
            system->values[(n + 2 * i) * system->pitch] = y;
            sums[0] = wide_add(sums[0], 1, y);
            sums[1] = wide_add(sums[1], chebyshev_at_wall(n + 2 * i, order), y);
            far = near;
            near = y;
        }
    }
}

/* y - diffusion × laplacian y = f, where place n + 1 holds degree n of I f. At the wall x = Lx this
 * parity's share of y, or of its slope for an `order` of 1, is `at_wall`. */
POINTWISE void solve_helmholtz(const Banded *system, int order, double at_wall)
{
    const double mass = 1 + system->diffusion * system->k_squared;
    Eliminated above = {{0, 0}, 0, 0};
    Wide side_above = {0, 0};
    WallSum wall = {{0, 0}, chebyshev_at_wall(system->top, order), 0};
    for (int first = system->top; first >= 2; first -= 2 * AHEAD) {
        Wide sides[AHEAD];
        load_downward(system, first, sides);
        UNROLLED
        for (int i = 0; i < AHEAD; i++) {
            const int n = first - 2 * i;
            if (n < 2)
                break;
            const Integrals *row = &system->integrals[n];
            const double upper = mass * row->helmholtz[2];
            const double inverse =
                1 / (mass * row->helmholtz[1] - system->diffusion + upper * above.near);
            const Wide side = wide_mix(row->once[0], sides[i], row->once[1], side_above);
            above.rest = wide_scale(inverse, wide_add(side, -upper, above.rest));
            above.near = -mass * row->helmholtz[0] * inverse;
            side_above = sides[i];
            system->values[n * system->pitch] = above.rest;
            system->factors[0][n * system->pitch] = above.near;
            wall.rest = wide_add(wall.rest, wall.own, above.rest);
            wall.own = chebyshev_at_wall(n - 2, order) + wall.own * above.near;
        }
    }
    const Wide lowest = wide_scale(1 / wall.own, wide_add(wide_of(at_wall, 0), -1, wall.rest));
    system->values[system->parity * system->pitch] = lowest;
    Wide sums[2] = {{0, 0}, {0, 0}};
    sweep_up(system, system->parity + 2, lowest, wide_of(0, 0), 1, 0, sums);
}

/* Row n of the biharmonic system, given the two rows above it. `sides` are at n, n + 2 and n + 4.
 */
POINTWISE Eliminated eliminate_row(const Banded *system, int n, const Wide sides[3],
                                   const Eliminated above[2])
{
    const Integrals *row = &system->integrals[n];
    const double damping = system->diffusion * system->k_squared;
    double entries[5];
    Wide side = {0, 0};
    UNROLLED
    for (int i = 0; i < 5; i++)
        entries[i] = -system->k_squared * (1 + damping) * row->fourth[i];
    UNROLLED
    for (int i = 0; i < 3; i++) {
        entries[i + 1] += (1 + 2 * damping) * row->second[i];
        side = wide_add(side, row->second[i], sides[i]);
    }
    entries[2] -= system->diffusion + system->stiffening;
    if (system->stiffening > 0)
        side = wide_add(side, -system->stiffening, widen(system->start[n * system->pitch]));
    UNROLLED
    for (int i = 1; i >= 0; i--) {
        entries[i + 2] += entries[i + 3] * above[i].near;
        entries[i + 1] += entries[i + 3] * above[i].far;
        side = wide_add(side, -entries[i + 3], above[i].rest);
    }
    const double inverse = 1 / entries[2];
    const Eliminated own = {wide_scale(inverse, side), -entries[1] * inverse,
                            -entries[0] * inverse};
    return own;
}

POINTWISE WallSum carry_down(WallSum sum, Eliminated row, double weight_of_far)
{
    const WallSum lower = {wide_add(sum.rest, sum.own, row.rest), sum.next + sum.own * row.near,
                           weight_of_far + sum.own * row.far};
    return lower;
}

/* The two values that bring both sums to zero: y_n, and then y_(n-2). */
POINTWISE void meet_conditions(const WallSum sums[2], Wide values[2])
{
    const double inverse = 1 / (sums[0].own * sums[1].next - sums[1].own * sums[0].next);
    values[0] =
        wide_mix(sums[0].next * inverse, sums[1].rest, -sums[1].next * inverse, sums[0].rest);
    values[1] = wide_mix(sums[1].own * inverse, sums[0].rest, -sums[0].own * inverse, sums[1].rest);
}

/* With little diffusion the last row's pivot is small, and magnifies the rounding of the highest
 * coefficient. So that one and the lowest take up what the wall conditions still miss. */
POINTWISE void finish_biharmonic(const Banded *system, int order, const Wide lowest[2])
{
    const int parity = system->parity;
    const double low = chebyshev_at_wall(parity, order);
    Wide missed[2] = {wide_add(lowest[0], 1, lowest[1]),
                      wide_mix(chebyshev_at_wall(parity + 2, order), lowest[0], low, lowest[1])};
    sweep_up(system, parity + 4, lowest[0], lowest[1], 2, order, missed);
    const WallSum sums[2] = {{missed[0], 1, 1},
                             {missed[1], chebyshev_at_wall(system->top, order), low}};
    Wide changes[2];
    meet_conditions(sums, changes);
    Wide *highest = &system->values[system->top * system->pitch];
    *highest = wide_add(*highest, 1, changes[0]);
    system->values[(parity + 2) * system->pitch] = lowest[0];
    system->values[parity * system->pitch] = wide_add(lowest[1], 1, changes[1]);
}

/* laplacian(y - diffusion × laplacian y) = f, where place n + 2 holds degree n of I² f. At the
 * walls y vanishes, and so does its derivative of this order. */
POINTWISE void solve_biharmonic(const Banded *system, int order)
{
    const int top = system->top;
    Eliminated above[2] = {{{0, 0}, 0, 0}, {{0, 0}, 0, 0}};
    Wide sides[3] = {{0, 0}, {0, 0}, {0, 0}};
    WallSum walls[2] = {{{0, 0}, 1, 1},
                        {{0, 0}, chebyshev_at_wall(top, order), chebyshev_at_wall(top - 2, order)}};
    for (int first = top; first >= 4; first -= 2 * AHEAD) {
        Wide loaded[AHEAD];
        load_downward(system, first, loaded);
        UNROLLED
        for (int i = 0; i < AHEAD; i++) {
            const int n = first - 2 * i;
            if (n < 4)
                break;
            sides[2] = sides[1];
            sides[1] = sides[0];
            sides[0] = loaded[i];
            const Eliminated own = eliminate_row(system, n, sides, above);
            above[1] = above[0];
            above[0] = own;
            system->values[n * system->pitch] = own.rest;
            system->factors[0][n * system->pitch] = own.near;
            system->factors[1][n * system->pitch] = own.far;
            walls[0] = carry_down(walls[0], own, 1);
            walls[1] = carry_down(walls[1], own, chebyshev_at_wall(n - 4, order));
        }
    }
    Wide lowest[2];
    meet_conditions(walls, lowest);
    finish_biharmonic(system, order, lowest);
}
