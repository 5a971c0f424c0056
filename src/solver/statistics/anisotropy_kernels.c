#include "solver/statistics/anisotropy_kernels.h"

#include "platform/base/loop.h"
#include "solver/flow/shell_modes.h"

POINTWISE double square_at(const ModeFields *fields, int64_t row, int mx, int64_t mz)
{
    const Index at = {row, place_of(mx, fields->modes.count[X]), mz};
    return mode_multiplicity(&fields->modes, at) *
           fields_inner(&fields->modes, fields->fields, fields->fields, fields->count, at);
}

POINTWISE double term_of_row(const ModeFields *fields, int row, int ring, int64_t mz)
{
    const Modes rings = rings_of(fields->modes);
    double term = 0;
    Index at = {row, 0, 0};
    for (at.j = start_of_run(&rings, at, X, ring); at.j <= rings.cut[X]; at.j++) {
        const int found = shell_of(&rings, at);
        const int mx = (int)at.j;
        if (found > ring)
            break;
        if (found == ring)
            term += square_at(fields, row, mx, mz) + (mx > 0 ? square_at(fields, row, -mx, mz) : 0);
    }
    return term;
}

POINTWISE void find_largest_at(const RingSquares *squares, Index place)
{
    const Modes *modes = &squares->fields.modes;
    double largest = 0;
    for (int row = 0; row < modes->rows.count; row++)
        largest = larger(largest, term_of_row(&squares->fields, row, (int)place.j, place.k));
    squares->largest[place.j * modes->count[Z] + place.k] = largest;
}

POINTWISE void count_units_at(const RingSquares *squares, Index place)
{
    const Modes *modes = &squares->fields.modes;
    const int64_t entry = place.j * modes->count[Z] + place.k;
    const double largest = squares->largest[entry];
    uint64_t units = 0;
    for (int row = 0; row < modes->rows.count && largest > 0; row++) {
        const double share = term_of_row(&squares->fields, row, (int)place.j, place.k) / largest;
        units += (uint64_t)(share * units_in_largest(modes) + 0.5);
    }
    squares->units[entry] = units;
}

LOOP(find_largest_in_rings, RingSquares, find_largest_at)
LOOP(count_units_in_rings, RingSquares, count_units_at)
