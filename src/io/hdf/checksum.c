#include "io/hdf/checksum.h"

#include "platform/base/random.h"

#include <string.h>

static const uint64_t PLACE_FACTOR = 0x9e3779b97f4a7c15U;

/* Called with a constant `width`, so that each width gets a loop of its own. */
static inline Tally tally_numbers(const char *numbers, size_t width, uint64_t place, int64_t count)
{
    const uint64_t exponent = width == sizeof(double) ? 0x7ff0000000000000U : 0x7f800000U;
    Tally tally = {0};
    for (int64_t i = 0; i < count; i++) {
        uint64_t bits = 0;
        memcpy(&bits, numbers + i * width, width);
        tally.checksum += scramble(bits + (place + i) * PLACE_FACTOR);
        tally.not_finite += (bits & exponent) == exponent;
    }
    return tally;
}

/* How many of a piece's values at a time follow one another in the array too. */
static int64_t run_length(const Array *array, const Piece *piece)
{
    int64_t run = 1;
    for (int axis = array->axes - 1; axis >= 0; axis--) {
        run *= piece->count[axis];
        if (piece->count[axis] < array->n[axis])
            break;
    }
    return run;
}

void tally_piece(const Array *array, const Piece *piece, const void *buffer, Tally *tally)
{
    const int64_t numbers = array->kind == COMPLEX_VALUES ? 2 : 1;
    const int64_t run = run_length(array, piece);
    for (int64_t value = 0; value < piece->values; value += run) {
        const char *start = (const char *)buffer + value * value_bytes(array);
        const uint64_t place = place_in_array(array, piece, value) * numbers;
        const Tally more = array->precision == DOUBLE
                               ? tally_numbers(start, sizeof(double), place, run * numbers)
                               : tally_numbers(start, sizeof(float), place, run * numbers);
        tally->checksum += more.checksum;
        tally->not_finite += array->kind == INTEGER_VALUES ? 0 : more.not_finite;
    }
}

void tally_add(Tally *tally, Tally more)
{
    tally->checksum += more.checksum;
    tally->not_finite += more.not_finite;
}

void tally_ranks(MPI_Comm comm, Tally *tally)
{
    MPI_Allreduce(MPI_IN_PLACE, tally, 2, MPI_UINT64_T, MPI_SUM, comm);
}
