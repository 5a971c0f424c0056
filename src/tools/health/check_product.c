/* A matrix product, against sums in long double. */
#include "tools/health/checks.h"

/* The last rows and columns are where a kernel's tiles hang over the edge. */
enum { SAMPLES = 1000, EDGE = 2 };

typedef struct {
    const Algebra *algebra;
    Precision precision;
    Product product;
    /* On the host. The operands are made anew there, and laid out for dot products. */
    void *rows_of_a, *columns_of_b, *result;
} MatrixTrial;

static Status multiply(const void *context)
{
    const MatrixTrial *m = context;
    return m->algebra->multiply(m->algebra, m->precision, &m->product);
}

static double load(Precision precision, const void *values, int64_t place)
{
    return precision == DOUBLE ? ((const double *)values)[place] : ((const float *)values)[place];
}

static void store(Precision precision, void *values, int64_t place, double value)
{
    if (precision == DOUBLE)
        ((double *)values)[place] = value;
    else
        ((float *)values)[place] = (float)value;
}

static void remake_operands(const MatrixTrial *m)
{
    const Matrix *a = &m->product.a;
    const Matrix *b = &m->product.b;
    for (int64_t row = 0; row < a->rows; row++)
        for (int64_t term = 0; term < a->columns; term++)
            store(m->precision, m->rows_of_a, row * a->columns + term,
                  random_entry(a->seed, term * a->rows + row));
    for (int64_t place = 0; place < b->rows * b->columns; place++)
        store(m->precision, m->columns_of_b, place, random_entry(b->seed, place));
}

/* As a share of that entry of |A||B|. */
static double entry_error(const MatrixTrial *m, int64_t row, int64_t column)
{
    const int64_t terms = m->product.a.columns;
    long double sum = 0;
    double size = 0;
    for (int64_t term = 0; term < terms; term++) {
        const double a = load(m->precision, m->rows_of_a, row * terms + term);
        const double b = load(m->precision, m->columns_of_b, column * terms + term);
        sum += (long double)a * b;
        size += fabs(a * b);
    }
    return (double)fabsl(load(m->precision, m->result, column * m->product.c.rows + row) - sum) /
           size;
}

static double largest_error(const MatrixTrial *m)
{
    const int64_t rows = m->product.c.rows;
    const int64_t columns = m->product.c.columns;
    for (int64_t place = 0; place < rows * columns; place++)
        if (!isfinite(load(m->precision, m->result, place)))
            return NAN;
    double error = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
        const int64_t place = (int64_t)(random_key(0, sample) % (uint64_t)(rows * columns));
        error = larger(error, entry_error(m, place % rows, place / rows));
    }
    for (int64_t column = 0; column < columns; column++)
        for (int64_t row = MAX(0, rows - EDGE); row < rows; row++)
            error = larger(error, entry_error(m, row, column));
    for (int64_t row = 0; row < rows; row++)
        for (int64_t column = MAX(0, columns - EDGE); column < columns; column++)
            error = larger(error, entry_error(m, row, column));
    return error;
}

/* Takes a matrix on the device, and as much on the host. */
static Matrix take_matrix(Pool *pool, const Task *task, Matrix shape, void **on_host)
{
    const size_t bytes = shape.rows * shape.columns * real_bytes(task->precision);
    shape.values = pool_take(pool, bytes);
    *on_host = pool_take_host(pool, bytes);
    return shape;
}

Status check_product(Checker *checker, const Task *task, Finding *finding)
{
    MatrixTrial m = {.algebra = &checker->algebra, .precision = task->precision};
    Product *p = &m.product;
    Pool *pool = &checker->pool;
    p->a = take_matrix(pool, task, (Matrix){NULL, task->rows, task->terms, 1}, &m.rows_of_a);
    p->b = take_matrix(pool, task, (Matrix){NULL, task->terms, task->columns, 2}, &m.columns_of_b);
    p->c = take_matrix(pool, task, (Matrix){NULL, task->rows, task->columns, 0}, &m.result);
    TRY(memory_taken(pool));

    const Device *device = checker->run.device;
    TRY(fill_matrix(device, task->precision, matrix_extent(&p->a), &p->a));
    TRY(fill_matrix(device, task->precision, matrix_extent(&p->b), &p->b));
    const int64_t entries = p->c.rows * p->c.columns;
    const size_t bytes = entries * real_bytes(task->precision);
    TRY(trial_run(checker, &(Trial){NULL, multiply, &m, p->c.values, bytes, m.result}, finding));

    remake_operands(&m);
    finding_judge(finding, largest_error(&m), task->terms * precision_epsilon(task->precision));
    finding->figures[GIGAFLOPS] = 2e-9 * (double)entries * task->terms / finding->figures[SECONDS];
    return OK;
}
