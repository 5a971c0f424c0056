/* The textbook algorithms, so that the checks have a CPU form on a host with no LAPACK. */
#include "tools/health/algebra.h"

#include <math.h>

static Status multiply(const Algebra *algebra, Precision precision, const Product *product)
{
    return multiply_matrices(algebra->device, precision, matrix_extent(&product->c), product);
}

static void subtract_multiple(double *restrict from, double factor, const double *restrict column,
                              int count)
{
    for (int i = 0; i < count; i++)
        from[i] -= factor * column[i];
}

/* Gaussian elimination with partial pivoting, on a[column][row]. */
static int factor_one(int n, double a[n][n], int *pivots)
{
    int singular = 0;
    for (int k = 0; k < n; k++) {
        int pivot = k;
        for (int i = k + 1; i < n; i++)
            pivot = fabs(a[k][i]) > fabs(a[k][pivot]) ? i : pivot;
        pivots[k] = pivot + 1;
        if (a[k][pivot] == 0) {
            singular = singular ? singular : k + 1;
            continue;
        }
        for (int j = 0; j < n; j++)
            swap_values(&a[j][k], &a[j][pivot]);
        for (int i = k + 1; i < n; i++)
            a[k][i] /= a[k][k];
        for (int j = k + 1; j < n; j++)
            subtract_multiple(a[j] + k + 1, a[j][k], a[k] + k + 1, n - k - 1);
    }
    return singular;
}

static void solve_one(int n, double lu[n][n], const int *pivots, double *x)
{
    apply_pivots(n, pivots, x);
    for (int k = 0; k < n; k++)
        subtract_multiple(x + k + 1, x[k], lu[k] + k + 1, n - k - 1);
    for (int k = n - 1; k >= 0; k--) {
        x[k] /= lu[k][k];
        subtract_multiple(x, x[k], lu[k], k);
    }
}

static Status factor(const Algebra *algebra, const Systems *systems)
{
    (void)algebra;
    for (int i = 0; i < systems->count; i++)
        systems->singular[i] =
            factor_one(systems->order, (void *)matrix_of(systems, i), pivots_of(systems, i));
    return OK;
}

static Status solve(const Algebra *algebra, const Systems *systems)
{
    (void)algebra;
    for (int i = 0; i < systems->count; i++)
        solve_one(systems->order, (void *)matrix_of(systems, i), pivots_of(systems, i),
                  vector_of(systems, i));
    return OK;
}

Algebra algebra_of_loops(const Device *cpu)
{
    return (Algebra){.multiply = multiply, .factor = factor, .solve = solve, .device = cpu};
}
