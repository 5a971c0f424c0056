#include "solver/fourier/coarse_grid_kernels.h"

#include "platform/base/loop.h"
#include "spectral/modes/box.h"
#include "spectral/modes/vectors.h"

POINTWISE Complex *field_of(const CoarseRow *copy)
{
    return (Complex *)copy->fields + copy->field * modes_per_field(&copy->stored);
}

POINTWISE Complex *value_at(const CoarseRow *copy, Index at)
{
    return (Complex *)copy->values + at.j * copy->coarse.count[Z] + at.k;
}

POINTWISE void take_at(const CoarseRow *copy, Index at)
{
    at.i = copy->row;
    if (is_mode(&copy->coarse, at))
        load_mode(&copy->stored, field_of(copy), place_in(&copy->stored, &copy->coarse, at), 1,
                  value_at(copy, at));
}

POINTWISE void put_at(const CoarseRow *copy, Index at)
{
    at.i = copy->row;
    if (is_mode(&copy->coarse, at))
        store_mode(&copy->stored, field_of(copy), place_in(&copy->stored, &copy->coarse, at), 1,
                   value_at(copy, at));
}

LOOP(take_coarse_row, CoarseRow, take_at)
LOOP(put_coarse_row, CoarseRow, put_at)
