#include "statistics/means_kernels.h"

#include "base/loop.h"
#include "equations/vectors.h"

FORMULA void add_velocity(const ModeFields *flow, Index at, double *totals)
{
    const Vector k = wavevector(&flow->modes, at);
    Complex u[3];
    load_mode(&flow->modes, flow->fields, at, 3, u);
    const Complex vorticity[3] = {curl(k, u, X), curl(k, u, Y), curl(k, u, Z)};
    totals[VELOCITY_SQUARED] += mode_weight(at) * vector_inner(u, u);
    totals[VORTICITY_SQUARED] += mode_weight(at) * vector_inner(vorticity, vorticity);
    totals[HELICITY] += mode_weight(at) * vector_inner(u, vorticity);
}

REDUCTION(sum_velocity, ModeFields, add_velocity, VELOCITY_SUMS, 0)

const MeansKernels VARIANT(means_kernels) = {sum_velocity};
