#include "pipeline/fused.h"

#include <math.h>

/* A batch is long enough to make the idle ends of its three kernels negligible. */
enum { BATCH_BYTES = 1 << 30 };

static bool is_fused_side(int n)
{
    const unsigned power = n % 3 == 0 ? n / 3 : n;
    return n >= SHORTEST_FUSED_SIDE && n <= LONGEST_FUSED_SIDE && (power & (power - 1)) == 0;
}

Status fused_serves(const Setup *setup)
{
    if (setup->kind != GPU)
        return FAIL(BAD_INPUT, "pipeline: fused needs a GPU");
    for (int axis = X; axis <= Z; axis++) {
        const int n = setup->modes.grid.n[axis];
        if (!is_fused_side(n))
            return FAIL(BAD_INPUT,
                        "pipeline: fused takes sides of 2^a or 3·2^a from %d to %d, not %d",
                        SHORTEST_FUSED_SIDE, LONGEST_FUSED_SIDE, n);
        const size_t needed = fused_shared_bytes(setup->precision, n);
        if (setup->device && needed > setup->device->shared_bytes)
            return FAIL(BAD_INPUT,
                        "pipeline: fused needs %zu KiB of shared memory for a side of %d, "
                        "but the %s has %zu",
                        needed / 1024, n, setup->device->name, setup->device->shared_bytes / 1024);
    }
    return OK;
}

static Status fill_roots(const Setup *setup, int n, void *roots)
{
    union {
        double in_double[LONGEST_FUSED_SIDE][2];
        float in_single[LONGEST_FUSED_SIDE][2];
    } table = {0};
    for (int span = n; span % 2 == 0; span /= 2)
        for (int k = 0; k < span / 2; k++) {
            const long double angle = -2 * acosl(-1) * k / span;
            const long double root[2] = {cosl(angle), sinl(angle)};
            for (int part = 0; part < 2; part++)
                if (setup->precision == DOUBLE)
                    table.in_double[span / 2 + k][part] = (double)root[part];
                else
                    table.in_single[span / 2 + k][part] = (float)root[part];
        }
    return device_copy_now(setup->device, roots, &table, n * complex_bytes(setup->precision));
}

Status fused_open(Fused *fused, const Setup *setup, int chunk_planes, Pool *pool)
{
    const int *n = setup->modes.grid.n;
    const size_t element = complex_bytes(setup->precision);
    const int64_t plane = (int64_t)n[Y] * setup->modes.pitch;
    const int first_product = first_product_slot(&setup->system);
    const int slots = first_product + setup->system.product_count;
    int64_t batches = divide_up((int64_t)element * slots * plane * chunk_planes, BATCH_BYTES);

    *fused = (Fused){.setup = setup, .batch_planes = (int)divide_up(chunk_planes, batches)};
    fused->field_stride = fused->batch_planes * plane;
    fused->fields = pool_take(pool, slots * fused->field_stride * element);
    for (int axis = X; axis <= Z; axis++)
        fused->roots[axis] = pool_take(pool, n[axis] * element);
    if (!setup->device || pool->status != OK)
        return pool->status;

    fused->products = (char *)fused->fields + first_product * fused->field_stride * element;
    for (int axis = X; axis <= Z; axis++)
        TRY(fill_roots(setup, n[axis], fused->roots[axis]));
    return OK;
}

#ifdef WHORL_HAS_CUDA

static bool is_double(const Fused *fused)
{
    return fused->setup->precision == DOUBLE;
}

static Status x_inverse(void *self, const void *fields, int field_count)
{
    return (is_double(self) ? x_inverse_gpu_double : x_inverse_gpu_single)(self, fields,
                                                                           field_count);
}

static Status y_inverse(void *self, const Rows *rows, int planes, int field_count)
{
    return (is_double(self) ? y_inverse_gpu_double : y_inverse_gpu_single)(self, rows, planes,
                                                                           field_count);
}

static Status z_products(void *self, int planes, double *cfl_rate)
{
    const Fused *fused = self;
    const System *system = &fused->setup->system;
    ZProducts *launch = is_double(fused) ? z_products_gpu_double : z_products_gpu_single;
    for (int group = 0; group < system->group_count; group++)
        TRY(launch(fused, &system->groups[group], planes, group == 0 ? cfl_rate : NULL));
    return OK;
}

static Status y_forward(void *self, const Rows *rows, int planes)
{
    return (is_double(self) ? y_forward_gpu_double : y_forward_gpu_single)(self, rows, planes);
}

static Status x_forward(void *self, const Update *update)
{
    return (is_double(self) ? x_forward_gpu_double : x_forward_gpu_single)(self, update);
}

const Passes fused_passes = {x_inverse, y_inverse, z_products, y_forward, x_forward};

#else

const Passes fused_passes = {0};

#endif
