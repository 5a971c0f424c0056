#include "io/hdf/pieces.h"

#include <string.h>

size_t piece_bytes = 32 * MIB;

Pieces pieces_of(const Array *array, const Part *part)
{
    Piece whole = {.axes = MAX(array->axes, 1), .values = 1};
    for (int axis = 0; axis < whole.axes; axis++) {
        whole.first[axis] = axis == part->axis ? part->first : 0;
        whole.count[axis] = axis == part->axis ? part->count : array->n[axis];
        whole.values *= whole.count[axis];
    }
    const Array widest = {.kind = array->kind, .precision = DOUBLE};
    Pieces pieces = {.whole = whole, .bytes = value_bytes(&widest)};
    if (whole.values == 0)
        return pieces;

    const int64_t limit = (int64_t)(piece_bytes / pieces.bytes);
    int64_t layer = whole.values / whole.count[0];
    pieces.count = 1;
    while (layer > limit && pieces.axis + 1 < whole.axes) {
        pieces.count *= whole.count[pieces.axis++];
        layer /= whole.count[pieces.axis];
    }
    pieces.depth = MIN(MAX(limit / layer, 1), whole.count[pieces.axis]);
    pieces.count *= divide_up(whole.count[pieces.axis], pieces.depth);
    pieces.bytes *= pieces.depth * layer;
    return pieces;
}

Piece piece_at(const Pieces *pieces, int64_t number)
{
    const Piece *whole = &pieces->whole;
    if (number >= pieces->count)
        return (Piece){.axes = whole->axes};

    Piece piece = *whole;
    piece.values = 1;
    int64_t stride = 1;
    for (int axis = whole->axes - 1; axis >= 0; axis--) {
        if (axis <= pieces->axis) {
            const int64_t depth = axis == pieces->axis ? pieces->depth : 1;
            const int64_t cuts = divide_up(whole->count[axis], depth);
            const int64_t skipped = number % cuts * depth;
            number /= cuts;
            piece.first[axis] += skipped;
            piece.count[axis] = MIN(depth, whole->count[axis] - skipped);
            piece.skipped += skipped * stride;
        }
        piece.values *= piece.count[axis];
        stride *= whole->count[axis];
    }
    return piece;
}

int64_t place_in_array(const Array *array, const Piece *piece, int64_t value)
{
    int64_t place = 0;
    int64_t stride = 1;
    for (int axis = array->axes - 1; axis >= 0; axis--) {
        place += (piece->first[axis] + value % piece->count[axis]) * stride;
        value /= piece->count[axis];
        stride *= array->n[axis];
    }
    return place;
}

/* In place, so the numbers go in the order in which none is overwritten before it is read. */
void piece_convert(const Piece *piece, const Array *stored, Precision given, void *buffer)
{
    if (given == stored->precision)
        return;
    char *bytes = buffer;
    const int64_t count = piece->values * (stored->kind == COMPLEX_VALUES ? 2 : 1);
    double wide = 0;
    float narrow = 0;
    for (int64_t i = 0; given == DOUBLE && i < count; i++) {
        memcpy(&wide, bytes + i * sizeof wide, sizeof wide);
        narrow = (float)wide;
        memcpy(bytes + i * sizeof narrow, &narrow, sizeof narrow);
    }
    for (int64_t i = count - 1; given == SINGLE && i >= 0; i--) {
        memcpy(&narrow, bytes + i * sizeof narrow, sizeof narrow);
        wide = narrow;
        memcpy(bytes + i * sizeof wide, &wide, sizeof wide);
    }
}

/* A piece in its part's memory: one row, unless the lines are padded. Sizes are in bytes. */
typedef struct {
    char *start;
    size_t count, length, stride;
} PaddedLines;

static PaddedLines rows_of(const Piece *piece, const Part *part, size_t value_size)
{
    char *values = part->values;
    if (part->pitch == 0) {
        const size_t bytes = piece->values * value_size;
        return (PaddedLines){values + piece->skipped * value_size, 1, bytes, bytes};
    }
    const int64_t line = piece->count[piece->axes - 1];
    const size_t stride = part->pitch * value_size;
    return (PaddedLines){values + piece->skipped / line * stride, piece->values / line,
                         line * value_size, stride};
}

static Status copy_rows(const Device *device, char *to, size_t to_stride, const char *from,
                        size_t from_stride, const PaddedLines *rows)
{
    if (device && rows->count == 1)
        return device_copy_now(device, to, from, rows->length);
    if (device) {
        TRY(device_copy_rows(device, to, to_stride, from, from_stride, rows->length, rows->count));
        return device_wait(device);
    }
    for (size_t row = 0; row < rows->count; row++)
        memcpy(to + row * to_stride, from + row * from_stride, rows->length);
    return OK;
}

Status piece_fetch(const Piece *piece, const Part *part, size_t value_size, void *buffer)
{
    const PaddedLines rows = rows_of(piece, part, value_size);
    return copy_rows(part->device, buffer, rows.length, rows.start, rows.stride, &rows);
}

Status piece_place(const Piece *piece, const Part *part, size_t value_size, const void *buffer)
{
    const PaddedLines rows = rows_of(piece, part, value_size);
    return copy_rows(part->device, rows.start, rows.stride, buffer, rows.length, &rows);
}
