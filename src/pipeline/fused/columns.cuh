/* What the x and y passes share. Their lines are columns: far apart from one place to the next,
 * but side by side in mz. A block takes a tile of neighbouring columns, one for each threadIdx.x,
 * so that it moves whole sectors of memory; threadIdx.y runs over a column's team. */
#pragma once

#include "pipeline/fused/launch.cuh"

namespace
{

constexpr int MAX_TILE_THREADS = 512;

/* A thread holds up to 64 registers of values. In double it trades them a part at a time, which
 * leaves shared memory for a second block. */
using ColumnWord = std::conditional_t<sizeof(Real) == 8, Real, Complex>;

constexpr int column_points(int n)
{
    const int points = n % 3 == 0 ? 12 : 16;
    return sizeof(Real) == 4 && n >= 512 ? 2 * points : points;
}

template <int N>
struct Column : Transform<N, column_points(N), ColumnWord> {
    using Base = Transform<N, column_points(N), ColumnWord>;
    static constexpr int POINTS = Base::POINTS, THREADS = Base::THREADS, BANKS = Base::BANKS;
    static constexpr int CUT = (N - 1) / 3;
    static constexpr int RETAINED = 2 * CUT + 1;

    int outer; /* the row in the x pass, and the plane in the y pass */
    int mz;
    bool exists; /* a tile may reach into the padding, or past the end */

    /* The words from one column's shared memory to the next, such that a tile's columns spread
     * evenly over the banks. */
    static __host__ __device__ int word_stride(int width)
    {
        return (Base::WORDS + BANKS - 1) / BANKS * BANKS + MAX(BANKS / width, 1) % BANKS;
    }

    __device__ Column(const Modes &modes, int outer_count, const void *all_roots, void *memory)
    {
        const unsigned column = blockIdx.x * blockDim.x + threadIdx.x;
        outer = column / modes.pitch;
        mz = column % modes.pitch;
        exists = outer < outer_count && mz < modes.count[Z];
        this->thread = threadIdx.y % THREADS;
        this->shared = (ColumnWord *)memory + threadIdx.x * word_stride(blockDim.x);
        this->roots = (const Complex *)all_roots;
    }

    /* At the top of a loop, this keeps the compiler from working out every value's address ahead of
     * the loop, in registers that it lacks. */
    __device__ __forceinline__ void pin()
    {
        asm volatile("" : "+r"(this->thread));
        __builtin_assume(this->thread >= 0 && this->thread < THREADS);
    }

    /* Calls body(i, place) for each of this thread's values. */
    template <class Body>
    __device__ __forceinline__ void each_place(Body body) const
    {
        if (exists)
            unrolled<POINTS>([&](auto i) { body(i, this->thread + i * THREADS); });
    }

    /* Calls body(i, mode number) for those that are retained modes. */
    template <class Body>
    __device__ __forceinline__ void each_retained(Body body) const
    {
        each_place([&](auto i, int place) {
            constexpr int FIRST = i * THREADS;
            constexpr int LAST = FIRST + THREADS - 1;
            if (FIRST <= CUT && (LAST <= CUT || place <= CUT))
                body(i, place);
            else if (LAST >= N - CUT && (FIRST >= N - CUT || place >= N - CUT))
                body(i, place - N);
        });
    }
};

/* The shape of a launch over `outer_count` rows or planes. */
template <class Column>
struct Tiling {
    int width;
    size_t shared_bytes;
    dim3 blocks, threads;

    /* Shared memory holds `sets` sets of retained modes, and the transform's words. Those start
     * after the first `sets_apart`, and lie over the rest. */
    Tiling(const Fused *fused, int outer_count, int sets = 0, int sets_apart = 0)
    {
        /* 256 threads, if that gives a tile of between 64 and 256 bytes and there is room. */
        constexpr int SECTORS = 64 / sizeof(Complex);
        width = MIN(MAX(256 / Column::THREADS, SECTORS), 4 * SECTORS);
        for (width = MIN(width, MAX_TILE_THREADS / Column::THREADS);; width /= 2) {
            const size_t set = sizeof(Complex) * Column::RETAINED * width;
            const size_t words = sizeof(ColumnWord) * Column::word_stride(width) * width;
            shared_bytes = MAX(sets * set, sets_apart * set + words);
            if (width == 1 || shared_bytes <= fused->setup->device->shared_bytes)
                break;
        }
        blocks = dim3(divide_up((int64_t)outer_count * fused->setup->modes.pitch, width));
        threads = dim3(width, Column::THREADS);
    }
};

/* This column's entry for mode `number` in set `set` of a block's retained modes. */
template <class Column>
DEVICE Complex &kept_mode(int set, int number)
{
    const int place = place_of(number, Column::RETAINED);
    return ((Complex *)shared_memory)[(set * Column::RETAINED + place) * blockDim.x + threadIdx.x];
}

template <class Column>
DEVICE void *after_sets(int count)
{
    return (Complex *)shared_memory + count * Column::RETAINED * blockDim.x;
}

} // namespace
