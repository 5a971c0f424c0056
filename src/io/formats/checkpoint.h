/* A flow's state in a file: /modes/NAME for each field, /grid, /box, and whatever else a run
 * carries from one launch to the next. docs/restarts.md has the layout.
 *
 * Every call with a communicator is collective, and all ranks return the same status. */
#pragma once

#include "io/hdf/input.h"
#include "io/hdf/output.h"
#include "platform/base/files.h"
#include "solver/flow/names.h"
#include "spectral/equations/flow_time.h"
#include "spectral/equations/physics.h"
#include "spectral/modes/modes.h"

/* The items in this group need not be finite, nor be there: a rerun may ask for more of them. */
#define AVERAGES_GROUP "averages/"
#define NO_VELOCITY_MARK "lacks_velocity"

/* A number or a small array on the host, the same on all ranks; or else a field of modes or another
 * array whose rows are spread over the ranks. */
typedef struct {
    char name[40 + SCALAR_NAME_SIZE];
    Array array;
    void *values;
    const char *axis;   /* of a small array: the name of the index that counts its values */
    const Modes *modes; /* of a field of modes */
    Part rows;          /* this rank's, of an array on the device; otherwise it has no device */
} CheckpointItem;

enum { MAX_CHECKPOINT_ITEMS = 88 + 2 * MAX_FIELDS + 2 * MAX_LISTED };

typedef struct {
    const Modes *modes; /* the state's */
    const FlowTime *now;
    int64_t one; /* the value of the items that only mark a kind of flow, as `walls` does */
    int count;
    CheckpointItem items[MAX_CHECKPOINT_ITEMS];
} CheckpointContents;

/* Fields of modes, one after another. */
typedef struct {
    const Device *device;
    Precision precision;
    const Modes *modes;
    void *values;
} ModesOnDevice;

/* These list what a checkpoint holds, for writing or for reading, and are not collective. */
void contents_begin(CheckpointContents *contents, const Modes *modes, FlowTime *now);
/* An item that says something by being there. */
void contents_add_mark(CheckpointContents *contents, const char *name);
void contents_add_list(CheckpointContents *contents, const char *name, const char *axis,
                       Array array, void *values);
/* A list with a value for each of the state's fields. */
void contents_add_array(CheckpointContents *contents, const char *name, Array array, void *values);
void contents_add_real(CheckpointContents *contents, const char *name, double *value);
void contents_add_integer(CheckpointContents *contents, const char *name, int64_t *value);
void contents_add_rows(CheckpointContents *contents, const char *name, Array array, Part rows);
void contents_add_modes(CheckpointContents *contents, const char *name, ModesOnDevice fields,
                        int field);

/* The dataset of a field of the state, and its shape: as in memory, less the padding. A sphere
 * is packed, so it has one axis. */
FilePath modes_name(const Physics *physics, int field);
Array modes_array(const Modes *modes, Precision precision);
/* The part of it that some global rows are, on the host. */
Part stored_rows(const Modes *modes, Slab rows, void *values);
/* About the size of the file. */
double checkpoint_bytes(const Grid *grid, Precision precision, int field_count);

/* Collective. Fills a new file, whose content is "checkpoint". If the state is not finite, closing
 * the file fails. */
Status checkpoint_write(Output *output, const CheckpointContents *contents);

/* Reads the whole file. It is BAD_INPUT unless it is a checkpoint and every checksum is right. */
Status checkpoint_verify(MPI_Comm comm, const Input *input);

/* The grid, the box and the cut that a checkpoint was made with. */
Status checkpoint_modes(MPI_Comm comm, const Input *input, Modes *modes);

/* An item that the file lacks is BAD_INPUT. */
Status checkpoint_read_contents(MPI_Comm comm, const Input *input,
                                const CheckpointContents *contents);
