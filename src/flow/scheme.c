#include "flow/scheme.h"

enum { MAX_STAGES = 5 };

/* Each has one more a and c than stages, for the step's end. */
static const struct {
    int stage_count;
    double stability_limit;
    double a[MAX_STAGES + 1], b[MAX_STAGES], c[MAX_STAGES + 1];
    double shifts[MAX_STAGES];
} schemes[] = {
    /* Carpenter and Kennedy (1994), NASA TM 109112: five stages, fourth order. */
    [RK4] = {5,
             3.34,
             {0, -567301805773. / 1357537059087, -2404267990393. / 2016746695238,
              -3550918686646. / 2091501179385, -1275806237668. / 842570457699, 0},
             {1432997174477. / 9575080441755, 5161836677717. / 13612068292357,
              1720146321549. / 2090206949498, 3134564353537. / 4481467310338,
              2277821191437. / 14882151754819},
             {0, 1432997174477. / 9575080441755, 2526269341429. / 6820363962896,
              2006345519317. / 3224310063776, 2802321613138. / 2924317926251, 1},
             {0, 0.5, 0, 0, 0.5}},
    /* Williamson (1980), J. Comput. Phys. 35: three stages, third order. */
    [RK3] = {3,
             1.73,
             {0, -5. / 9, -153. / 128, 0},
             {1. / 3, 15. / 16, 8. / 15},
             {0, 1. / 3, 3. / 4, 1},
             {0, 0, 0.5}},
};

int scheme_stage_count(SchemeKind scheme)
{
    return schemes[scheme].stage_count;
}

double scheme_stability_limit(SchemeKind scheme)
{
    return schemes[scheme].stability_limit;
}

Stage scheme_stage(SchemeKind scheme, int number, double step)
{
    const double *c = schemes[scheme].c;
    return (Stage){.time = c[number] * step,
                   .step = step,
                   .weight = schemes[scheme].b[number] * step,
                   .duration = (c[number + 1] - c[number]) * step,
                   .carry = schemes[scheme].a[number + 1],
                   .rate_is_zero = number == 0};
}

double scheme_stage_share(SchemeKind scheme, int number)
{
    double share = 0;
    for (int i = schemes[scheme].stage_count - 1; i >= number; i--)
        share = schemes[scheme].b[i] + schemes[scheme].a[i + 1] * share;
    return share;
}

double scheme_stage_shift(SchemeKind scheme, int number)
{
    return schemes[scheme].shifts[number];
}
