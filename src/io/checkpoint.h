/* A flow's state in a file: /modes/NAME for each field, /grid, /box, and whatever else a run
 * carries from one launch to the next. docs/restarts.md has the layout.
 *
 * Every call is collective, and all ranks return the same status. */
#pragma once

#include "flow/flow.h"
#include "io/input.h"

/* A number or a small array on the host, the same on all ranks; or else a field of modes. */
typedef struct {
    char name[16 + SCALAR_NAME_SIZE];
    Array array;
    void *values;
    Part rows; /* of a field of modes, this rank's; otherwise it has no device */
} Carried;

enum { MAX_CARRIED = 32 + MAX_FIELDS };

typedef struct {
    int count;
    Carried items[MAX_CARRIED];
} Cargo;

void carry_array(Cargo *cargo, const char *name, Array array, void *values);
void carry_real(Cargo *cargo, const char *name, double *value);
void carry_integer(Cargo *cargo, const char *name, int64_t *value);
/* One of some fields on the flow's device that are laid out as `modes` says. */
void carry_modes(Cargo *cargo, const char *name, const Flow *flow, const Modes *modes, void *fields,
                 int field);

/* About the size of the file. This is not collective. */
double checkpoint_bytes(const FlowSettings *settings);

/* The file that had this name becomes `previous`. A state that is not finite is not written. */
Status checkpoint_write(const Flow *flow, const Cargo *cargo, const char *case_text,
                        const char *path, const char *previous);

/* Reads the whole file. It is BAD_INPUT unless it is a checkpoint and every checksum is right. */
Status checkpoint_verify(MPI_Comm comm, const Input *input);

/* The grid and the box that a checkpoint was made on. */
Status checkpoint_grid(MPI_Comm comm, const Input *input, Grid *grid);

/* Sets the state from a checkpoint of any grid and precision. Modes and fields that it lacks are
 * zero. */
Status checkpoint_read_state(Flow *flow, const Input *input);

/* An item that the file lacks keeps its value, since an earlier release did not carry it. */
Status checkpoint_read_cargo(MPI_Comm comm, const Input *input, const Cargo *cargo);
