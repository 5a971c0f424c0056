#include "statistics/means.h"

#include "base/ranks.h"
#include "statistics/means_kernels.h"

Status flow_means(Flow *flow, Means *means)
{
    const ModeFields velocity = {flow->modes, flow->state, 3};
    double sums[VELOCITY_SUMS];
    TRY(means_kernels(flow->device->kind, flow->settings.precision)
            ->sum_velocity(flow->device, modes_extent(&flow->modes), &velocity, flow->planes));
    TRY(reduce_planes(flow->comm, flow->planes, flow->modes.rows.count, VELOCITY_SUMS, 0, sums));
    *means = (Means){.energy = sums[VELOCITY_SQUARED] / 2,
                     .enstrophy = sums[VORTICITY_SQUARED] / 2,
                     .dissipation = flow->settings.physics.viscosity * sums[VORTICITY_SQUARED],
                     .helicity = sums[HELICITY]};
    return OK;
}
