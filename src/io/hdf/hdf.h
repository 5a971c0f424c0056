/* What reading and writing HDF5 have in common. */
#pragma once

#include "io/hdf/pieces.h"

#include <hdf5.h>

/* Raise it when an older build would misread a file. src/run/migration opens the earlier formats.
 */
enum { FORMAT_VERSION = 2 };

#define FORMAT_ATTRIBUTE "format_version"
#define CHECKSUM_ATTRIBUTE "checksum"

/* Keeps HDF5 from printing its error stack. Call it before any other use of HDF5, and in a program
 * also before MPI_Init, or else HDF5 hooks its clean-up to MPI_Finalize. */
void hdf_silence(void);

/* Opens a file for this rank alone, with H5F_ACC_RDONLY or H5F_ACC_RDWR. Negative on failure. */
hid_t hdf_open(const char *path, unsigned mode);

/* Closes anything that HDF5 has opened, but takes a failure's negative id too. */
void hdf_close(hid_t id);

/* The type of an array's values in memory. Close it. */
hid_t hdf_type(const Array *array);

/* A piece's place in its dataset and in an unpadded buffer. */
typedef struct {
    hid_t in_file, in_memory;
} Selection;

Selection hdf_select(hid_t dataset, const Piece *piece);
void hdf_deselect(Selection selection);
