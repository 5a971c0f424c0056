/* Threads that write pieces of datasets while the caller goes on, out of one buffer of a fixed
 * size. They call neither HDF5 nor MPI, and nothing here is collective. */
#pragma once

#include "io/hdf/checksum.h"

typedef struct Spool Spool;

/* Keep it in place, and leave it alone, from its first job until spool_wait. */
typedef struct {
    int descriptor;
    int error; /* the errno of the first job that failed. Later ones are then skipped. */
} SpoolFile;

/* A piece that is one stretch of its dataset. The same holds for `array` and `tally` as for `file`.
 */
typedef struct {
    SpoolFile *file;
    int64_t offset; /* of the dataset in the file */
    const Array *array;
    Tally *tally;
    Precision precision; /* of the values in memory */
    Piece piece;
} SpoolPiece;

/* The buffer and the threads come with the first piece. NULL if there is no memory. */
Spool *spool_create(const Device *device, size_t capacity);
void spool_destroy(Spool *spool); /* waits; takes NULL */

/* Whether it can take pieces of this many bytes. Takes NULL. */
bool spool_accepts(Spool *spool, size_t bytes);
/* Copies a piece out of a part's memory, as soon as the buffer has room. */
Status spool_write(Spool *spool, const SpoolPiece *piece, const Part *part);
/* Has the file synced, after all that was given before. */
Status spool_sync(Spool *spool, SpoolFile *file);

/* Both take NULL. */
bool spool_is_busy(Spool *spool);
void spool_wait(Spool *spool);
