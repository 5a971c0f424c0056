#include "walls/wall_flow.h"

#include "base/ranks.h"
#include "walls/stage.h"

int wall_scalar_count(const Physics *physics)
{
    return field_count(physics) - buoyancy_field(physics);
}

double wall_diffusivity(const Physics *physics, int field)
{
    const int scalar = field - scalar_field(physics, 0);
    return scalar < 0 ? physics->buoyancy.diffusivity : physics->scalars[scalar].diffusivity;
}

const double *wall_values(const Physics *physics, int field)
{
    const int scalar = field - scalar_field(physics, 0);
    return scalar < 0 ? physics->buoyancy.wall_values : physics->scalars[scalar].wall_values;
}

/* The solves keep their factors where the terms were. */
static void allocate(WallFlow *walls, const FlowSettings *settings, const Modes *modes)
{
    Pool *pool = &walls->pool;
    const size_t nx = settings->grid.n[X];
    const size_t elements = modes_per_field(modes);
    const int unknowns = FIRST_SCALAR + wall_scalar_count(&settings->physics);
    const int terms = system_of(&settings->physics, &settings->grid).term_count;
    const size_t spectrum = nx * MAX(modes->cut[Y] + 1, modes->count[Z]) * sizeof(double);
    walls->integrals = pool_take(pool, modes->count[X] * sizeof(Integrals));
    walls->weights = pool_take(pool, nx * sizeof(double));
    walls->terms = pool_take(pool, elements * MAX(terms * complex_bytes(settings->precision),
                                                  (unknowns + 1) * sizeof(double)));
    walls->unknowns = pool_take(pool, elements * unknowns * complex_bytes(DOUBLE));
    walls->spectrum = pool_take(pool, spectrum);
    walls->spectrum_here = pool_take_host(pool, MAX(spectrum, nx * sizeof(Integrals)));
    walls->series = pool_take_host(pool, modes->count[X] * complex_bytes(DOUBLE));
}

Bytes walls_bytes(const FlowSettings *settings, DeviceKind device, int ranks)
{
    WallFlow counter = {0};
    const Modes modes = modes_of(&settings->grid, settings->precision, ranks, 0);
    allocate(&counter, settings, &modes);
    const Bytes flow = flow_bytes(settings, device, ranks);
    return (Bytes){flow.device + counter.pool.bytes.device, flow.host + counter.pool.bytes.host};
}

static Status fill_tables(WallFlow *walls)
{
    const Flow *flow = walls->flow;
    const int nx = flow->modes.grid.n[X];
    const int count = flow->modes.count[X];
    Integrals *rows = (Integrals *)walls->spectrum_here;
    for (int n = 0; n < count; n++)
        rows[n] = chebyshev_integrals(flow->modes.grid.length[X], n, count);
    TRY(device_copy_now(flow->device, walls->integrals, rows, count * sizeof *rows));
    double *weights = walls->spectrum_here;
    for (int plane = 0; plane < nx; plane++)
        weights[plane] = chebyshev_weight(nx, plane);
    return device_copy_now(flow->device, walls->weights, weights, nx * sizeof *weights);
}

Status walls_open(MPI_Comm comm, Device *device, const FlowSettings *settings, WallFlow *walls)
{
    *walls = (WallFlow){.pool = {.device = device}};
    TRY(flow_create(comm, device, settings, &walls->flow));
    allocate(walls, settings, &walls->flow->modes);
    TRY(agree(comm, walls->pool.status));
    return agree(comm, fill_tables(walls));
}

void walls_close(WallFlow *walls)
{
    pool_release(&walls->pool);
    flow_destroy(walls->flow);
    walls->flow = NULL;
}
