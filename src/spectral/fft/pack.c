#include "spectral/fft/pack.h"

#include "platform/base/loop.h"

POINTWISE Complex *in_chunk(const Packing *packing, Index at)
{
    return (Complex *)packing->chunk + (at.i * packing->ny + at.j) * packing->row + at.k;
}

POINTWISE Complex *when_sorted(const Packing *packing, Index at)
{
    const int first = (int)at.j / packing->width * packing->width;
    const Slab theirs = {first, MIN(packing->width, packing->ny - first)};
    const int64_t row = at.i * theirs.count + at.j - first;
    if (first == packing->own.first)
        return (Complex *)packing->spectrum + row * packing->row + at.k;
    return (Complex *)packing->packed + (packed_rows_before(packing, theirs) + row) * packing->row +
           at.k;
}

POINTWISE void pack_value(const Packing *packing, Index at)
{
    *when_sorted(packing, at) = *in_chunk(packing, at);
}

POINTWISE void unpack_value(const Packing *packing, Index at)
{
    *in_chunk(packing, at) = scale((Real)packing->factor, *when_sorted(packing, at));
}

POINTWISE void rescale_value(const Packing *packing, Index at)
{
    *in_chunk(packing, at) = scale((Real)packing->factor, *in_chunk(packing, at));
}

LOOP(pack_blocks, Packing, pack_value)
LOOP(unpack_blocks, Packing, unpack_value)
LOOP(rescale_values, Packing, rescale_value)
