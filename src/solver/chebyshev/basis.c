#include "solver/chebyshev/basis.h"

#include "solver/chebyshev/profiles.h"
#include "solver/chebyshev/resolution.h"
#include "solver/chebyshev/series.h"
#include "solver/chebyshev/start.h"
#include "solver/chebyshev/step.h"

static void list_means(const Flow *flow, NamedMeans *named)
{
    name_wall_means(flow, &(WallMeans){0}, named);
}

/* The scheme's means take a step's two ends, so this never comes within one. */
static Status measure_means(Flow *flow, bool is_within_step, NamedMeans *named)
{
    (void)is_within_step;
    WallMeans means;
    TRY(walls_means(flow, &means));
    name_wall_means(flow, &means, named);
    warn_of_wall_resolution(flow, &means);
    return OK;
}

const Basis chebyshev_basis = {
    .own_bytes = sizeof(WallMemory),
    .open = walls_open,
    .update = walls_update,
    .project = walls_project,
    .add_noise = walls_add_noise,
    .mean_square = walls_mean_square,
    .vorticity = walls_vorticity,
    .list_means = list_means,
    .measure_means = measure_means,
    .list_statistics = profiles_list,
    .measure_statistics = profiles_measure,
};
