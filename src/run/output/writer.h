/* A flow's outputs, and what each of them provides. In this folder every call that takes Outputs is
 * collective, and all ranks return the same status. */
#pragma once

#include "io/directory/directory.h"
#include "io/formats/checkpoint.h"
#include "io/formats/history.h"
#include "io/formats/report.h"
#include "io/formats/series.h"
#include "io/hdf/output.h"
#include "run/start/particles.h"
#include "solver/quantities/averages.h"
#include "solver/quantities/columns.h"

#include <stdio.h>

enum { MAX_WRITERS = 8 };

/* How far an output has come. Checkpoints carry it. */
typedef struct {
    int64_t records;
    int64_t last_step; /* of the last record; -1 before the first */
} Written;

typedef struct FileSeries FileSeries;
typedef struct Outputs Outputs;

/* A file on its way to the disk; see pending.h. */
typedef struct {
    Output *output; /* NULL for none */
    double began;
    double longest; /* in seconds, that such a file has taken from there to being published */
    /* Of a record: whose it is, and what follows once it is published. */
    int writer;
    Status (*announce)(Outputs *outputs, int writer, int64_t number);
} Pending;

struct Outputs {
    MPI_Comm comm;
    const Case *settings;
    const char *case_text;
    bool case_is_unsaved; /* it has changed since case.yaml was written */
    Log log;
    const Directory *directory; /* NULL if the steps land on the records, but none is written */
    Flow *flow;
    Particles *families; /* NULL for none */

    int64_t checkpoint_step; /* of the last checkpoint; -1 before any */
    int64_t first_step;      /* at which this launch began */
    bool writer_failed;      /* as opposed to the flow, or a checkpoint */
    Written written[MAX_WRITERS];
    double next[MAX_WRITERS + 1]; /* the time of each output's next record, and the checkpoint's */
    double end;    /* time.end; infinite once that is reached, since a caller may go further */
    Series series; /* on rank 0 */
    ColumnFormulas *columns; /* of output.means and output.extremes */
    Sample sample;           /* of the statistics */
    History history;         /* on rank 0 */
    Averages averages;
    double saved_samples; /* of all the averages in averages.h5 */
    const FileSeries *files[MAX_WRITERS];
    uint64_t xdmf_hashes[MAX_WRITERS]; /* see xdmf.h */
    bool lattices_differ;              /* among the snapshots; on rank 0 */
    struct CoarseGrid *coarse;         /* for output.fields_grid */

    Spool *spool;
    Pending snapshot, checkpoint;
    char loss[MESSAGE_SIZE]; /* why a record of an earlier step is missing, or empty */

    /* In seconds, on this rank and in this launch. */
    struct {
        double means, checkpoints;
        double writers[MAX_WRITERS];
    } spent;
};

/* Numbered HDF5 files in a folder, and the XDMF file that shows them as one time series. */
struct FileSeries {
    const char *folder;
    const char *content; /* as output_create takes it */
    Status (*fill)(const Outputs *outputs, Output *output);
    const char *xdmf; /* may be NULL, along with `describe` */
    void (*describe)(FILE *entries, Input *input, const char *source, const Outputs *outputs);
    bool in_background; /* only the snapshots are */
};

/* An output that gains a record at an interval of simulation time. A new one takes a Writer, a row
 * in records.c's table, and one in directory/own_files.c's. */
typedef struct {
    const char *name; /* in the timers and the checkpoint */
    size_t every;     /* the offset of its interval in a Case */
    /* Whether a case has this output at all, and so its timer and its count; NULL if all do. */
    bool (*applies)(const Case *settings);
    /* The memory that it takes beside the flow's, on the fullest rank; NULL for none. */
    Bytes (*bytes)(const Case *settings, DeviceKind device, int ranks);
    /* Takes memory, before anything on disk has changed. It is called also if the interval is
     * NEVER, and may be NULL. */
    Status (*prepare)(Outputs *outputs);
    /* Starts a launch, also if the interval is NEVER: goes back to the records that a checkpoint
     * vouches for, and may lower their count if some have gone missing. Later ones stay on the disk
     * until they are made again. */
    Status (*roll_back)(Outputs *outputs, int writer);
    /* Writes the next record. The state is finite, and its means are measured. */
    Status (*write)(Outputs *outputs, int writer);
    /* Makes the records safe on the disk, before a checkpoint counts them; NULL if `write` does.
     * If either fails, a last checkpoint still counts the records before the present step's. */
    Status (*sync)(Outputs *outputs);
    /* Makes the file whole as a launch ends, however it went, unless a rank has failed alone. It
     * may take long, and may be NULL. */
    Status (*finish)(Outputs *outputs, int writer);
    /* Ends a launch, however it went; may be NULL. Not collective. */
    void (*close)(Outputs *outputs);
    FileSeries files; /* for the functions of file_series.h */
} Writer;

extern const Writer series_writer, snapshot_writer, statistics_writer, slices_writer,
    particles_writer;
