/* An HDF5 file to read, Whorl's or anyone's. Each rank opens it for itself, and only the calls that
 * take a communicator are collective. Whatever is wrong with the file is BAD_INPUT. */
#pragma once

#include "io/hdf/pieces.h"

#include <mpi.h>

typedef struct Input Input;

/* Refuses a file of a newer format than this build's. */
Status input_open(const char *path, Input **opened);
void input_close(Input *input); /* takes NULL */
/* Whether the file can be opened, and says that its format is newer than this build's. */
bool input_is_newer(const char *path);

/* Its format's version, or 0 for another program's file. */
double input_format(const Input *input);
/* Whether it is a file of Whorl's with this content, as output_create takes it. */
bool input_holds(const Input *input, const char *kind);
const char *input_path(const Input *input);
bool input_has(const Input *input, const char *name);

/* Attributes of the root: false or NULL where there is none. Free the text. */
bool input_number(const Input *input, const char *name, double *value);
char *input_text(const Input *input, const char *name);
/* The same as input_number, but a file that lacks it is damaged. */
Status input_required(const Input *input, const char *name, double *value);
/* From now on, the root has this attribute where the file itself does not. */
void input_assume(Input *input, const char *name, double value);
bool input_number_of(const Input *input, const char *dataset, const char *name, double *value);

/* Whether a dataset is a dimension scale: the coordinates along an axis of others. */
bool input_is_scale(const Input *input, const char *name);

/* Calls `visit` for each dataset, in the order of their names, until one call fails. */
typedef Status (*DatasetVisitor)(void *context, const char *name);
Status input_each(const Input *input, DatasetVisitor visit, void *context);

/* Whether a dataset is there and whole, but holds something else, such as text. */
bool input_is_not_numbers(const Input *input, const char *name);
/* What a dataset of numbers holds. */
Status input_array(const Input *input, const char *name, Array *array);
/* The same, if it can be read as `array`. */
Status input_matches(const Input *input, const char *name, const Array *array, Array *stored);
/* Whether a dataset has a checksum. */
bool input_checksum(const Input *input, const char *name, uint64_t *checksum);

/* Reads a part in pieces, as the kind and precision of `array`, whose shape the dataset must have.
 * Integers may be read as reals, and reals as complex values. The copy has ended on return. */
Status input_read(const Input *input, const char *name, const Array *array, const Part *part);
/* All of it, into host memory. */
Status input_whole(const Input *input, const char *name, const Array *array, void *values);
/* One piece, into a host buffer. */
Status input_piece(const Input *input, const char *name, const Array *array, const Piece *piece,
                   void *buffer);

/* What one pass over a dataset finds. Real and imaginary parts count as numbers of their own. */
typedef struct {
    Array array;
    bool has_checksum, checksum_matches;
    uint64_t checksum; /* of the values as they are */
    int64_t not_finite;
    int64_t filled; /* those that equal a fill value, such as: */
    double fill_value;
    double least, most; /* of the finite numbers */
} Scan;

typedef struct {
    int count;
    double values[4];
} FillValues;

/* Collective, and all ranks return the same status. */
Status input_scan(MPI_Comm comm, const Input *input, const char *name, Scan *scan);
Status input_scan_for(MPI_Comm comm, const Input *input, const char *name, FillValues fill,
                      Scan *scan);

/* Collective, and all ranks return the same status. Passes a dataset if foreign_read can read it as
 * `array`, with every value finite and right (see foreign.h), and its checksum too, if it has one.
 * It reads all of it, so that a run can ask before any work. */
Status input_validate(MPI_Comm comm, const Input *input, const char *name, const Array *array);
Status input_validate_scan(MPI_Comm comm, const Input *input, const char *name, const Array *array,
                           Scan *scan);

/* Over the values of two datasets of one shape. A NaN stays, unless it is real and in both. */
typedef struct {
    double largest; /* of |a - b| */
    double scale;   /* the largest |b| */
} Difference;

/* Collective, and all ranks return the same status. */
Status input_compare(MPI_Comm comm, const Input *a, const Input *b, const char *name,
                     Difference *difference);
