#include "solver/chebyshev/chebyshev.h"

#include <math.h>
#include <stdlib.h>

static double angle_of(int nx, int plane)
{
    return PI * (plane + 0.5) / nx;
}

double chebyshev_value(const double *series, int count, int nx, int plane)
{
    const double position = -cos(angle_of(nx, plane));
    double next = 0;
    double after = 0;
    for (int n = count - 1; n > 0; n--) {
        const double own = series[n] + 2 * position * next - after;
        after = next;
        next = own;
    }
    return series[0] + position * next - after;
}

/* Entry (n, m) of I, I P I and the rest. Each cut keeps the degrees below `kept`. */
static double once(double gap, int n, int m)
{
    if (n < 1 || m < 0 || abs(n - m) != 1)
        return 0;
    return gap / (4 * n) * (m > n ? -1 : m == 0 ? 2 : 1);
}

static double twice(double gap, int n, int m, int kept)
{
    double sum = 0;
    for (int between = n - 1; between <= n + 1 && between < kept; between += 2)
        sum += once(gap, n, between) * once(gap, between, m);
    return sum;
}

Integrals chebyshev_integrals(double gap, int n, int count)
{
    Integrals row = {.once = {once(gap, n, n - 1), once(gap, n, n + 1)}};
    for (int i = 0; i < 3; i++) {
        const int m = n - 2 + 2 * i;
        row.twice[i] = twice(gap, n, m, INT32_MAX);
        row.helmholtz[i] = twice(gap, n, m, count - 1);
        row.second[i] = m < count - 2 ? row.twice[i] : 0;
        for (int j = 0; j < 3; j++)
            row.fourth[i + j] += row.second[i] * twice(gap, m, m - 2 + 2 * j, INT32_MAX);
    }
    return row;
}
