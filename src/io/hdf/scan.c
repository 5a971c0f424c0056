/* Passes over whole datasets. The ranks take the pieces in turn. */
#include "io/hdf/input.h"

#include "io/hdf/checksum.h"
#include "platform/base/ranks.h"

#include <math.h>
#include <stdlib.h>

static Pieces all_pieces(const Array *array)
{
    const Part all = whole_array(array, NULL);
    return pieces_of(array, &all);
}

static inline double number_in(const Array *array, const void *buffer, int64_t i)
{
    if (array->kind == INTEGER_VALUES)
        return (double)((const int64_t *)buffer)[i];
    return array->precision == DOUBLE ? ((const double *)buffer)[i] : ((const float *)buffer)[i];
}

static void widen_range(const Piece *piece, const void *buffer, Scan *total)
{
    Scan scan = *total;
    const int64_t count = piece->values * (scan.array.kind == COMPLEX_VALUES ? 2 : 1);
    for (int64_t i = 0; i < count; i++) {
        const double number = number_in(&scan.array, buffer, i);
        if (isfinite(number)) {
            scan.least = MIN(number, scan.least);
            scan.most = MAX(number, scan.most);
        }
    }
    *total = scan;
}

static void count_filled(const Piece *piece, const void *buffer, const FillValues *fill, Scan *scan)
{
    const int64_t count = piece->values * (scan->array.kind == COMPLEX_VALUES ? 2 : 1);
    for (int which = 0; which < fill->count; which++) {
        /* An attribute is often in double precision where the values are not. */
        const double value =
            scan->array.precision == SINGLE ? (float)fill->values[which] : fill->values[which];
        if (!(value >= scan->least && value <= scan->most))
            continue;
        int64_t filled = 0;
        for (int64_t i = 0; i < count; i++)
            filled += number_in(&scan->array, buffer, i) == value;
        if (filled > 0) {
            scan->filled += filled;
            scan->fill_value = value;
            return;
        }
    }
}

Status input_scan_for(MPI_Comm comm, const Input *input, const char *name, FillValues fill,
                      Scan *scan)
{
    *scan = (Scan){.least = HUGE_VAL, .most = -HUGE_VAL, .fill_value = -HUGE_VAL};
    TRY(agree(comm, input_array(input, name, &scan->array)));
    uint64_t expected = 0;
    Tally tally = {0};
    scan->has_checksum = input_checksum(input, name, &expected);

    const Pieces pieces = all_pieces(&scan->array);
    void *buffer = malloc(pieces.bytes);
    Status status = buffer ? OK : FAIL(FAILED, "out of host memory for %s", input_path(input));
    for (int64_t i = rank_of(comm); i < pieces.count && status == OK; i += rank_count(comm)) {
        const Piece piece = piece_at(&pieces, i);
        status = input_piece(input, name, &scan->array, &piece, buffer);
        if (status == OK) {
            widen_range(&piece, buffer, scan);
            count_filled(&piece, buffer, &fill, scan);
            tally_piece(&scan->array, &piece, buffer, &tally);
        }
    }
    free(buffer);
    TRY(agree(comm, status));

    tally_ranks(comm, &tally);
    scan->not_finite = (int64_t)tally.not_finite;
    MPI_Allreduce(MPI_IN_PLACE, &scan->least, 1, MPI_DOUBLE, MPI_MIN, comm);
    MPI_Allreduce(MPI_IN_PLACE, &scan->most, 1, MPI_DOUBLE, MPI_MAX, comm);
    MPI_Allreduce(MPI_IN_PLACE, &scan->filled, 1, MPI_INT64_T, MPI_SUM, comm);
    MPI_Allreduce(MPI_IN_PLACE, &scan->fill_value, 1, MPI_DOUBLE, MPI_MAX, comm);
    scan->checksum = tally.checksum;
    scan->checksum_matches = scan->has_checksum && tally.checksum == expected;
    return OK;
}

Status input_scan(MPI_Comm comm, const Input *input, const char *name, Scan *scan)
{
    return input_scan_for(comm, input, name, (FillValues){0}, scan);
}

static void compare_pieces(const Array *array, const Piece *piece, const double *a, const double *b,
                           Difference *difference)
{
    for (int64_t i = 0; i < piece->values; i++) {
        const bool is_complex = array->kind == COMPLEX_VALUES;
        if (!is_complex && isnan(a[i]) && isnan(b[i]))
            continue; /* as in statistics that neither run measured */
        const double apart = is_complex ? hypot(a[2 * i] - b[2 * i], a[2 * i + 1] - b[2 * i + 1])
                                        : fabs(a[i] - b[i]);
        const double size = is_complex ? hypot(b[2 * i], b[2 * i + 1]) : fabs(b[i]);
        difference->largest = larger(difference->largest, apart);
        difference->scale = larger(difference->scale, size);
    }
}

/* The array as which both datasets can be read with no loss. */
static Status common_array(const Input *a, const Input *b, const char *name, Array *array)
{
    Array other;
    TRY(input_array(a, name, array));
    TRY(input_array(b, name, &other));
    const bool is_complex = array->kind == COMPLEX_VALUES || other.kind == COMPLEX_VALUES;
    array->kind = is_complex ? COMPLEX_VALUES : REAL_VALUES;
    array->precision = DOUBLE;
    return input_matches(b, name, array, &other);
}

Status input_compare(MPI_Comm comm, const Input *a, const Input *b, const char *name,
                     Difference *difference)
{
    Array array;
    TRY(agree(comm, common_array(a, b, name, &array)));
    const Pieces pieces = all_pieces(&array);
    double *first = malloc(2 * pieces.bytes);
    Status status = first ? OK : FAIL(FAILED, "out of host memory for %s", input_path(a));
    Difference mine = {0};
    for (int64_t i = rank_of(comm); i < pieces.count && status == OK; i += rank_count(comm)) {
        const Piece piece = piece_at(&pieces, i);
        double *second = first + pieces.bytes / sizeof *first;
        status = input_piece(a, name, &array, &piece, first);
        if (status == OK)
            status = input_piece(b, name, &array, &piece, second);
        if (status == OK)
            compare_pieces(&array, &piece, first, second, &mine);
    }
    free(first);
    TRY(agree(comm, status));

    double maxima[2];
    TRY(reduce_planes(comm, (double[]){mine.largest, mine.scale}, 1, 0, 2, maxima));
    *difference = (Difference){maxima[0], maxima[1]};
    return OK;
}
