#include "solver/flow/band.h"

Band band_of(const Modes *modes, const double range[2])
{
    const double low = range[0] * (1 - EDGE_SLACK);
    const double high = range[1] * (1 + EDGE_SLACK);
    int cut[3];
    for (int axis = X; axis <= Z; axis++)
        cut[axis] = (int)fmin(modes->cut[axis], high / modes->unit[axis]);
    return (Band){modes_box(modes, cut), low * low, high * high};
}

/* Those with mz of either sign, beside a wavevector in the plane. */
static int count_along_z(const Band *band, int mx, int my)
{
    const double planar_squared = numbers_k_squared(&band->box, mx, my, 0);
    const int reach = MIN(reach_along(&band->box, Z, mx, my, 0), band->box.cut[Z]);
    if (planar_squared > band->high_squared || reach < 0)
        return 0;
    const double unit = band->box.unit[Z];
    const double first = ceil(sqrt(fmax(band->low_squared - planar_squared, 0)) / unit);
    const double last = fmin(floor(sqrt(band->high_squared - planar_squared) / unit), reach);
    return 2 * (int)fmax(last - fmax(first, 1) + 1, 0) + (first == 0 && planar_squared > 0);
}

static int64_t count_up_to(const Band *band, int64_t enough)
{
    const Modes *box = &band->box;
    int64_t count = 0;
    for (int mx = 0; mx <= box->cut[X] && count < enough; mx++)
        for (int my = 0; my <= box->cut[Y]; my++)
            count += (mx > 0 ? 2 : 1) * (my > 0 ? 2 : 1) * count_along_z(band, mx, my);
    return count;
}

int64_t band_mode_count(const Band *band)
{
    return count_up_to(band, INT64_MAX);
}

bool band_is_empty(const Band *band)
{
    const int *cut = band->box.cut;
    return numbers_k_squared(&band->box, cut[X], cut[Y], cut[Z]) < band->low_squared ||
           count_up_to(band, 1) == 0;
}
