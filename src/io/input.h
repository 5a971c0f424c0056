/* An HDF5 file to read, Whorl's or anyone's. Each rank opens it for itself, and only the calls that
 * take a communicator are collective. Whatever is wrong with the file is BAD_INPUT. */
#pragma once

#include "io/array.h"

#include <mpi.h>

typedef struct Input Input;

/* Refuses a file of a newer format than this build's. */
Status input_open(const char *path, Input **input);
void input_close(Input *input); /* takes NULL */
/* Whether the file can be opened, and says that its format is newer than this build's. */
bool input_is_newer(const char *path);

const char *input_path(const Input *input);
bool input_has(const Input *input, const char *name);

/* Attributes of the root: false or NULL where there is none. Free the text. */
bool input_number(const Input *input, const char *name, double *value);
char *input_text(const Input *input, const char *name);

/* Calls `visit` for each dataset, in the order of their names, until one call fails. */
typedef Status (*DatasetVisitor)(void *context, const char *name);
Status input_each(const Input *input, DatasetVisitor visit, void *context);

/* What a dataset holds. */
Status input_array(const Input *input, const char *name, Array *array);
/* Whether a dataset has a checksum. */
bool input_checksum(const Input *input, const char *name, uint64_t *checksum);

/* Reads a part in pieces, as the kind and precision of `array`, whose shape the dataset must have.
 * Integers may be read as reals, and reals as complex values. The copy has ended on return. */
Status input_read(const Input *input, const char *name, const Array *array, const Part *part);

/* Collective, and all ranks return the same status. Passes a dataset if input_read can read it as
 * `array`, with every value finite. It reads all of it, so a run can ask before any work. */
Status input_validate(MPI_Comm comm, const Input *input, const char *name, const Array *array);
