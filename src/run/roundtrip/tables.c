#include "run/roundtrip/tables.h"

#include "platform/base/random.h"

#include <math.h>
#include <stdlib.h>

/* exp(2 pi i turns) */
static Factor phase(long double turns)
{
    const long double angle = 2 * acosl(-1) * turns;
    return (Factor){(double)cosl(angle), (double)sinl(angle)};
}

static Factor sine_factor(int axis, int point, int n)
{
    const Factor wave = phase((long double)point / n);
    return (Factor){axis == X ? wave.im : wave.re, 0};
}

static Factor probe_factor(int axis, int point, int n)
{
    (void)n;
    return phase(random_uniform(random_key(axis, point)));
}

/* Sums in long double, so that the tables are as exact as doubles can be. */
static void direct_dft(int n, const Factor *points, Factor *roots, Factor *modes)
{
    for (int j = 0; j < n; j++)
        roots[j] = phase(-(long double)j / n);
    for (int k = 0; k < n; k++) {
        long double re = 0;
        long double im = 0;
        for (int j = 0, power = 0; j < n; j++, power += power + k < n ? k : k - n) {
            const Factor root = roots[power];
            re += (long double)points[j].re * root.re - (long double)points[j].im * root.im;
            im += (long double)points[j].re * root.im + (long double)points[j].im * root.re;
        }
        modes[k] = (Factor){(double)re, (double)im};
    }
}

typedef Factor (*AxisFactor)(int axis, int point, int n);

static Status create_pair(Pool *pool, const Grid *grid, AxisFactor formula, Separable *field,
                          Separable *spectrum)
{
    for (int axis = X; axis <= Z; axis++) {
        const int n = grid->n[axis];
        const size_t bytes = 2 * sizeof(Factor) * n;
        Factor *pair = pool_take(pool, bytes);
        if (!pair)
            continue;
        Factor *host = calloc(3 * (size_t)n, sizeof *host);
        if (!host)
            return FAIL(FAILED, "out of host memory");
        for (int point = 0; point < n; point++)
            host[point] = formula(axis, point, n);
        direct_dft(n, host, host + 2 * n, host + n);
        const Status status = device_copy_now(pool->device, pair, host, bytes);
        free(host);
        TRY(status);
        field->along[axis] = pair;
        spectrum->along[axis] = pair + n;
    }
    return pool->status;
}

Status tables_create(Pool *pool, const Grid *grid, Tables *tables)
{
    TRY(create_pair(pool, grid, sine_factor, &tables->sine, &tables->sine_spectrum));
    return create_pair(pool, grid, probe_factor, &tables->probe, &tables->probe_spectrum);
}
