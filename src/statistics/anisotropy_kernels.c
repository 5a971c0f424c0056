#include "statistics/anisotropy_kernels.h"

#include "base/loop.h"
#include "flow/shell_modes.h"

FORMULA double square_at(const ModeFields *fields, int64_t row, int mx, int64_t mz)
{
    const Index at = {row, place_of(mx, fields->modes.count[X]), mz};
    return mode_weight(at) *
           fields_inner(&fields->modes, fields->fields, fields->fields, fields->count, at);
}

FORMULA void gather_ring(const RingSquares *squares, Index place)
{
    const ModeFields *fields = &squares->fields;
    const Modes rings = rings_of(fields->modes);
    const int ring = (int)place.j;
    double *sum = squares->sums + place.j * rings.count[Z] + place.k;
    double total = *sum;
    for (int row = 0; row < rings.rows.count; row++) {
        Index at = {row, 0, 0};
        for (at.j = start_of_run(&rings, at, X, ring); at.j <= rings.cut[X]; at.j++) {
            const int found = shell_of(&rings, at);
            const int mx = (int)at.j;
            if (found > ring)
                break;
            if (found == ring)
                total += square_at(fields, row, mx, place.k) +
                         (mx > 0 ? square_at(fields, row, -mx, place.k) : 0);
        }
    }
    *sum = total;
}

LOOP(gather_rings, RingSquares, gather_ring)

const AnisotropyKernels VARIANT(anisotropy_kernels) = {gather_rings};
