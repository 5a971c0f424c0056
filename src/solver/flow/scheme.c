#include "solver/flow/scheme.h"

static const Scheme PERIODIC_SCHEMES[] = {
    /* Carpenter and Kennedy (1994), NASA TM 109112: five stages, fourth order. */
    [RK4] = {.stage_count = 5,
             .order = 4,
             .stability_limit = 3.34,
             .a = {0, -567301805773. / 1357537059087, -2404267990393. / 2016746695238,
                   -3550918686646. / 2091501179385, -1275806237668. / 842570457699, 0},
             .b = {1432997174477. / 9575080441755, 5161836677717. / 13612068292357,
                   1720146321549. / 2090206949498, 3134564353537. / 4481467310338,
                   2277821191437. / 14882151754819},
             .c = {0, 1432997174477. / 9575080441755, 2526269341429. / 6820363962896,
                   2006345519317. / 3224310063776, 2802321613138. / 2924317926251, 1},
             .shifts = {0, 0.5, 0, 0, 0.5}},
    /* Williamson (1980), J. Comput. Phys. 35: three stages, third order. */
    [RK3] = {.stage_count = 3,
             .order = 3,
             .stability_limit = 1.73,
             .a = {0, -5. / 9, -153. / 128, 0},
             .b = {1. / 3, 15. / 16, 8. / 15},
             .c = {0, 1. / 3, 3. / 4, 1},
             .shifts = {0, 0, 0.5}},
};

/* Spalart, Moser and Rogers (1991), J. Comput. Phys. 96: of second order, and of third without
 * diffusion. The trapezoidal rule has that order too. */
static const Scheme WALL_SCHEME = {.stage_count = 3,
                                   .order = 2,
                                   .stability_limit = 1.73,
                                   .a = {0, -17. / 60, -5. / 12},
                                   .b = {8. / 15, 5. / 12, 3. / 4},
                                   .c = {0, 8. / 15, 2. / 3, 1},
                                   .alpha = {29. / 96, -3. / 40, 1. / 6},
                                   .beta = {37. / 160, 5. / 24, 1. / 6},
                                   .shares = {0.5, 0, 0, 0.5}};

/* A number for each of the values u₀ to uₛ. */
typedef struct {
    double at[MAX_STAGES + 1];
} Values;

/* What the scheme makes of du/dt = f from u = 0, in a step of 1: Butcher's matrix times f. */
static Values integrate(const Scheme *scheme, Values f)
{
    const bool is_williamson = scheme->beta[0] == 0;
    Values u = {{0}};
    double rate = 0;
    for (int i = 0; i < scheme->stage_count; i++) {
        const double carried = scheme->a[i] * rate;
        rate = f.at[i] + (is_williamson ? carried : 0);
        u.at[i + 1] = u.at[i] + scheme->b[i] * rate + (is_williamson ? 0 : carried);
    }
    return u;
}

/* Gauss and Jordan's elimination, for rows × x = (0, ..., 0, last). */
static void solve(Values *rows, int n, double last, double *x)
{
    double sides[MAX_STAGES + 1] = {0};
    int pivots[MAX_STAGES + 1];
    sides[n - 1] = last;
    for (int i = 0; i < n; i++) {
        int pivot = 0;
        for (int j = 1; j < n; j++)
            pivot = fabs(rows[i].at[j]) > fabs(rows[i].at[pivot]) ? j : pivot;
        pivots[i] = pivot;
        for (int other = 0; other < n; other++) {
            const double factor = other == i ? 0 : rows[other].at[pivot] / rows[i].at[pivot];
            for (int j = 0; j < n; j++)
                rows[other].at[j] -= factor * rows[i].at[j];
            sides[other] -= factor * sides[i];
        }
    }
    for (int i = 0; i < n; i++)
        x[pivots[i]] = sides[i] / rows[i].at[pivots[i]];
}

/* Each row holds the factors of one term of the values' Taylor series. Gamma cancels all but the
 * last. Between walls it leaves out the value that is not of second order. */
static void find_gamma(Scheme *scheme)
{
    Values one, squares, misfit;
    for (int i = 0; i <= MAX_STAGES; i++) {
        one.at[i] = 1;
        squares.at[i] = scheme->c[i] * scheme->c[i];
    }
    const Values first = integrate(scheme, one);
    const Values second = integrate(scheme, first);
    const Values third = integrate(scheme, second);
    for (int i = 0; i <= MAX_STAGES; i++)
        misfit.at[i] = second.at[i] - squares.at[i] / 2;
    const int n = scheme->stage_count + 1;
    if (scheme->order == 2)
        solve((Values[]){one, first, misfit, second}, n, 1. / 2, scheme->gamma);
    else if (scheme->order == 3)
        solve((Values[]){one, first, second, third}, n, 1. / 6, scheme->gamma);
    else
        solve((Values[]){one, first, second, third, integrate(scheme, squares),
                         integrate(scheme, third)},
              n, 1. / 24, scheme->gamma);
}

Scheme scheme_of(SchemeKind kind, const Grid *grid)
{
    Scheme scheme = grid->has_walls ? WALL_SCHEME : PERIODIC_SCHEMES[kind];
    for (int i = scheme.stage_count - 1; i >= 0 && !grid->has_walls; i--)
        scheme.shares[i] = scheme.b[i] + scheme.a[i + 1] * scheme.shares[i + 1];
    find_gamma(&scheme);
    return scheme;
}

int scheme_stage_count(SchemeKind kind)
{
    return PERIODIC_SCHEMES[kind].stage_count;
}

Stage scheme_stage(const Scheme *scheme, int number, double step)
{
    const double *c = scheme->c;
    return (Stage){.time = c[number] * step,
                   .step = step,
                   .weight = scheme->b[number] * step,
                   .duration = (c[number + 1] - c[number]) * step,
                   .carry = scheme->a[number + 1],
                   .rate_is_zero = number == 0};
}
