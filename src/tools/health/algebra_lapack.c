#include "platform/base/symbols.h"
#include "tools/health/algebra.h"

/* Fortran takes addresses, and last the length of each string. */
static struct {
    void (*dgetrf)(const int *m, const int *n, double *a, const int *lda, int *pivots, int *info);
    void (*dgetrs)(const char *transpose, const int *n, const int *sides, const double *a,
                   const int *lda, const int *pivots, double *b, const int *ldb, int *info,
                   size_t transpose_length);
} lapack;

static Status factor(const Algebra *algebra, const Systems *systems)
{
    (void)algebra;
    const int *n = &systems->order;
    for (int i = 0; i < systems->count; i++)
        lapack.dgetrf(n, n, matrix_of(systems, i), n, pivots_of(systems, i), &systems->singular[i]);
    return OK;
}

static Status solve(const Algebra *algebra, const Systems *systems)
{
    (void)algebra;
    const int *n = &systems->order;
    const int one = 1;
    int info = 0;
    for (int i = 0; i < systems->count && info == 0; i++)
        lapack.dgetrs("N", n, &one, matrix_of(systems, i), n, pivots_of(systems, i),
                      vector_of(systems, i), n, &info, 1);
    return info == 0 ? OK : FAIL(FAILED, "dgetrs refuses its argument %d", -info);
}

Status algebra_of_lapack(Algebra *algebra)
{
    const Symbol symbols[] = {{"dgetrf_", &lapack.dgetrf}, {"dgetrs_", &lapack.dgetrs}};
    TRY(symbols_load("liblapack.so.3", symbols, COUNT_OF(symbols)));
    *algebra = (Algebra){.factor = factor, .solve = solve};
    return OK;
}
