#include "io/hdf/output.h"

#include "io/hdf/additions.h"
#include "io/hdf/checksum.h"
#include "io/hdf/scales.h"
#include "platform/base/files.h"
#include "platform/base/ranks.h"
#include "platform/base/timed_barrier.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/vfs.h>
#include <unistd.h>

/* More than HDF5's own records take for a file, or for one dataset. */
enum { RECORD_BYTES = 8192 };

typedef struct Dataset {
    struct Dataset *next;
    hid_t id;
    Array array;
    Tally tally, spooled; /* of what this rank has written itself, and through the spool */
    bool is_excused;
    char name[];
} Dataset;

struct Output {
    MPI_Comm comm;
    MPI_Comm spare; /* for timed_barrier */
    FilePath path, partial;
    int folder; /* a descriptor of the directory, or -1 */
    hid_t file;
    int64_t reserved; /* bytes */
    Dataset *datasets;
    Label *labels;
    FilePath old, kept; /* of output_keep_additions, or empty */
    Log log;
    bool requires_finite;
    Spool *spool; /* or NULL */
    SpoolFile spooled;
};

/* HDF5 gives no reason worth showing, but may leave the system's in errno. */
static Status written(const Output *output, bool succeeded)
{
    if (succeeded)
        return OK;
    if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG)
        return cannot_write(output->path.text);
    return FAIL(FAILED, "cannot write %s: HDF5 failed, perhaps on a full disk", output->path.text);
}

/* Parallel HDF5 does not survive a full disk: it may hang, crash or say nothing. */
static Status reserve(Output *output, size_t bytes)
{
    output->reserved += (int64_t)bytes + RECORD_BYTES;
    const bool mine = rank_of(output->comm) == 0;
    const bool fits = !mine || reserve_space(output->partial.text, output->reserved) == OK;
    return agree(output->comm, fits ? OK : cannot_write(output->path.text));
}

/* Tries the disk under another name: Lustre takes MPI-IO's striping only for a file that is new. */
static Status try_disk(const Output *output, size_t bytes)
{
    const FilePath trial = partial_path(output->path.text);
    const bool fits = reserve_space(trial.text, (int64_t)bytes + RECORD_BYTES) == OK;
    const Status status = fits ? OK : cannot_write(output->path.text);
    unlink(trial.text);
    return status;
}

/* MPI-IO gets a short and plain way to the file. Open MPI up to 5.0.9 overruns a buffer at about
 * 245 characters, and ROMIO takes what stands before a colon for a kind of file system. */
static FilePath short_path(const Output *output)
{
    const char *slash = strrchr(output->partial.text, '/');
    return file_path("/proc/self/fd/%d/%s", output->folder,
                     slash ? slash + 1 : output->partial.text);
}

static Status set_attribute(const Output *output, hid_t object, const char *name, hid_t type,
                            const void *value)
{
    const hid_t space = H5Screate(H5S_SCALAR);
    const hid_t attribute = H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    const Status status = written(output, H5Awrite(attribute, type, value) >= 0);
    hdf_close(attribute);
    hdf_close(space);
    return agree(output->comm, status);
}

/* Parallel HDF5 writes strings of a fixed length only. */
static Status set_text(const Output *output, const char *name, const char *text)
{
    const hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, strlen(text) + 1);
    H5Tset_cset(type, H5T_CSET_UTF8);
    const Status status = set_attribute(output, output->file, name, type, text);
    hdf_close(type);
    return status;
}

enum { MOST_ATTRIBUTES = 1024 };

static Status create_file(Output *output)
{
    output->folder = open(parent_path(output->path.text).text, O_RDONLY | O_CLOEXEC);
    TRY(agree(output->comm, output->folder >= 0 ? OK : cannot_write(output->path.text)));
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fapl_mpio(access, output->comm, MPI_INFO_NULL);
    /* From 1.8 on, HDF5's records have checksums of their own. */
    H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18);
    const hid_t creation = H5Pcreate(H5P_FILE_CREATE);
    H5Pset_obj_track_times(creation, false);
    /* The attributes stay in such a record; in a heap, a long one would have no checksum. */
    H5Pset_attr_phase_change(creation, MOST_ATTRIBUTES, MOST_ATTRIBUTES);
    output->file = H5Fcreate(short_path(output).text, H5F_ACC_TRUNC, creation, access);
    const Status status = written(output, output->file >= 0);
    hdf_close(creation);
    hdf_close(access);
    return agree(output->comm, status);
}

Status output_create(MPI_Comm comm, const char *path, const char *content, const char *case_text,
                     Output **created)
{
    hdf_silence();
    Output *output = *created = calloc(1, sizeof *output);
    if (!output)
        return FAIL(FAILED, "out of host memory for %s", path);
    *output = (Output){
        .comm = comm, .path = file_path("%s", path), .partial = partial_path(path), .folder = -1};
    MPI_Comm_dup(comm, &output->spare);
    MPI_Bcast(&output->partial, sizeof output->partial, MPI_BYTE, 0, comm);

    TRY(agree(comm, rank_of(comm) == 0 ? try_disk(output, strlen(case_text)) : OK));
    TRY(create_file(output));
    TRY(reserve(output, strlen(case_text) + RECORD_BYTES));

    const int version = FORMAT_VERSION;
    TRY(set_attribute(output, output->file, FORMAT_ATTRIBUTE, H5T_NATIVE_INT, &version));
    TRY(set_text(output, "content", content));
    TRY(set_text(output, "creator", "Whorl " WHORL_VERSION));
    return set_text(output, "case", case_text);
}

/* An NFS client may write back a whole page, and with it stale bytes of another rank's. MPI-IO
 * guards against that with locks, so there several ranks keep to it. */
Status output_use_spool(Output *output, Spool *spool)
{
    struct statfs system;
    const bool is_nfs = fstatfs(output->folder, &system) != 0 || system.f_type == NFS_SUPER_MAGIC;
    int is_unsafe = is_nfs && rank_count(output->comm) > 1;
    MPI_Allreduce(MPI_IN_PLACE, &is_unsafe, 1, MPI_INT, MPI_MAX, output->comm);
    if (is_unsafe)
        return OK;
    output->spooled.descriptor = open(output->partial.text, O_WRONLY | O_CLOEXEC);
    output->spool = output->spooled.descriptor >= 0 ? spool : NULL;
    return agree(output->comm, output->spool ? OK : cannot_write(output->path.text));
}

Status output_flush(Output *output)
{
    return agree(output->comm, output->spool ? spool_sync(output->spool, &output->spooled) : OK);
}

Status output_number(Output *output, const char *name, double value)
{
    return set_attribute(output, output->file, name, H5T_NATIVE_DOUBLE, &value);
}

Status output_number_of(Output *output, const char *path, const char *name, double value)
{
    const hid_t object = H5Oopen(output->file, path, H5P_DEFAULT);
    const Status status = set_attribute(output, object, name, H5T_NATIVE_DOUBLE, &value);
    hdf_close(object);
    return status;
}

static hid_t create_dataset(hid_t file, const char *name, const Array *array)
{
    hsize_t n[MAX_AXES];
    for (int axis = 0; axis < array->axes; axis++)
        n[axis] = array->n[axis];
    const hid_t space = H5Screate_simple(array->axes, n, NULL);
    const hid_t type = hdf_type(array);
    const hid_t link = H5Pcreate(H5P_LINK_CREATE);
    H5Pset_create_intermediate_group(link, true);
    const hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER);
    H5Pset_obj_track_times(creation, false);
    const hid_t id = H5Dcreate2(file, name, type, space, link, creation, H5P_DEFAULT);
    hdf_close(creation);
    hdf_close(link);
    hdf_close(type);
    hdf_close(space);
    return id;
}

Status output_define(Output *output, const char *name, const Array *array)
{
    TRY(reserve(output, array_values(array) * value_bytes(array)));
    const size_t name_bytes = strlen(name) + 1;
    Dataset *dataset = calloc(1, sizeof *dataset + name_bytes);
    if (!dataset)
        return FAIL(FAILED, "out of host memory for %s", output->path.text);
    memcpy(dataset->name, name, name_bytes);
    dataset->id = create_dataset(output->file, name, array);
    dataset->array = *array;
    dataset->next = output->datasets;
    output->datasets = dataset;
    return agree(output->comm, written(output, dataset->id >= 0));
}

/* Brings a piece to the host as the file will hold it, and adds it to the checksum. */
static Status prepare(Dataset *dataset, Precision precision, const Part *part, const Piece *piece,
                      void *buffer)
{
    const Array *stored = &dataset->array;
    const Array given = {.kind = stored->kind, .precision = precision};
    TRY(piece_fetch(piece, part, value_bytes(&given), buffer));
    piece_convert(piece, stored, precision, buffer);
    tally_piece(stored, piece, buffer, &dataset->tally);
    return OK;
}

static Status write_piece(const Output *output, const Dataset *dataset, const Piece *piece,
                          bool together, const void *buffer)
{
    const hid_t transfer = H5Pcreate(H5P_DATASET_XFER);
    H5Pset_dxpl_mpio(transfer, together ? H5FD_MPIO_COLLECTIVE : H5FD_MPIO_INDEPENDENT);
    const hid_t type = hdf_type(&dataset->array);
    const Selection at = hdf_select(dataset->id, piece);
    const Status status = written(
        output, H5Dwrite(dataset->id, type, at.in_memory, at.in_file, transfer, buffer) >= 0);
    hdf_deselect(at);
    hdf_close(type);
    hdf_close(transfer);
    return status;
}

/* Slabs along the first axis are whole stretches of the file, which each rank writes fastest
 * alone. Others interleave, so MPI gathers them, and all ranks must make the same calls. */
static Status write_pieces(Output *output, Dataset *dataset, Precision precision, const Part *part,
                           const Pieces *pieces, void *buffer)
{
    const bool together = part->axis > 0 && rank_count(output->comm) > 1;
    int64_t calls = pieces->count;
    if (together)
        MPI_Allreduce(MPI_IN_PLACE, &calls, 1, MPI_INT64_T, MPI_MAX, output->comm);
    for (int64_t number = 0; number < calls; number++) {
        const Piece piece = piece_at(pieces, number);
        const Status ready =
            piece.values > 0 ? prepare(dataset, precision, part, &piece, buffer) : OK;
        TRY(together ? agree(output->comm, ready) : ready);
        const Status status = write_piece(output, dataset, &piece, together, buffer);
        TRY(together ? agree(output->comm, status) : status);
    }
    return OK;
}

static Status spool_pieces(Output *output, Dataset *dataset, Precision precision, const Part *part,
                           const Pieces *pieces)
{
    const haddr_t offset = H5Dget_offset(dataset->id);
    TRY(written(output, offset != HADDR_UNDEF));
    for (int64_t number = 0; number < pieces->count; number++) {
        const SpoolPiece piece = {&output->spooled,  (int64_t)offset, &dataset->array,
                                  &dataset->spooled, precision,       piece_at(pieces, number)};
        TRY(spool_write(output->spool, &piece, part));
    }
    return OK;
}

static Status find_dataset(const Output *output, const char *name, Dataset **found)
{
    for (*found = output->datasets; *found; *found = (*found)->next)
        if (strcmp((*found)->name, name) == 0)
            return OK;
    return FAIL(FAILED, "%s: no dataset %s was defined", output->path.text, name);
}

static Status write_part(Output *output, const char *name, Precision precision, const Part *part)
{
    Dataset *dataset = NULL;
    TRY(find_dataset(output, name, &dataset));
    const Pieces pieces = pieces_of(&dataset->array, part);
    const bool is_narrow = precision == SINGLE && dataset->array.precision == SINGLE;
    if (part->axis == 0 && pieces.count > 0 &&
        spool_accepts(output->spool, pieces.bytes / (is_narrow ? 2 : 1)))
        return spool_pieces(output, dataset, precision, part, &pieces);
    void *buffer = malloc(pieces.bytes);
    if (!buffer)
        return FAIL(FAILED, "out of host memory for %s", output->path.text);
    const Status status = write_pieces(output, dataset, precision, part, &pieces, buffer);
    free(buffer);
    return status;
}

Status output_write(Output *output, const char *name, Precision precision, const Part *part)
{
    return agree(output->comm, write_part(output, name, precision, part));
}

Status output_write_alone(Output *output, const char *name, Precision precision, const Part *part)
{
    assert(part->axis == 0);
    return write_part(output, name, precision, part);
}

Status output_whole(Output *output, const char *name, const Array *array, const void *values)
{
    TRY(output_define(output, name, array));
    const Part part = rank_of(output->comm) == 0 ? whole_array(array, (void *)values) : (Part){0};
    return output_write(output, name, array->precision, &part);
}

Status output_label(Output *output, const char *dataset, const char *const *axes)
{
    Dataset *found = NULL;
    Status status = find_dataset(output, dataset, &found);
    for (int axis = 0; status == OK && axis < found->array.axes; axis++)
        status = labels_add(&output->labels, dataset, axis, axes[axis]);
    return agree(output->comm, status);
}

Status output_axis(Output *output, const char *name, int64_t count, const double *values)
{
    TRY(output_whole(output, name, &(Array){REAL_VALUES, DOUBLE, 1, {count}}, values));
    return output_label(output, name, &name);
}

/* There may be one value for each of 10^8 particles, so they go a stretch at a time. */
static Status fill_evenly(Output *output, const char *name, int64_t count, double first,
                          double step)
{
    double values[8192];
    for (Part part = {.values = values}; part.first < count; part.first += part.count) {
        part.count = MIN(COUNT_OF(values), count - part.first);
        for (int64_t i = 0; i < part.count; i++)
            values[i] = first + (double)(part.first + i) * step;
        TRY(output_write_alone(output, name, DOUBLE, &part));
    }
    return OK;
}

Status output_even_axis(Output *output, const char *name, int64_t count, double first, double step)
{
    MPI_Comm comm = output->comm;
    TRY(output_define(output, name, &(Array){REAL_VALUES, DOUBLE, 1, {count}}));
    TRY(agree(comm, rank_of(comm) == 0 ? fill_evenly(output, name, count, first, step) : OK));
    return output_label(output, name, &name);
}

void output_keep_additions(Output *output, const char *old, const char *kept, Log log)
{
    output->old = file_path("%s", old);
    output->kept = file_path("%s", kept);
    output->log = log;
}

Status output_excuse(Output *output, const char *dataset)
{
    Dataset *found = NULL;
    TRY(find_dataset(output, dataset, &found));
    found->is_excused = true;
    return OK;
}

void output_require_finite(Output *output)
{
    output->requires_finite = true;
}

static Status leave_spool(Output *output)
{
    if (!output->spool)
        return OK;
    spool_wait(output->spool);
    for (Dataset *dataset = output->datasets; dataset; dataset = dataset->next)
        tally_add(&dataset->tally, dataset->spooled);
    const bool closed = close(output->spooled.descriptor) == 0;
    errno = output->spooled.error ? output->spooled.error : errno;
    return closed && !output->spooled.error ? OK : cannot_write(output->path.text);
}

static Status check_finite(const Output *output)
{
    Status status = OK;
    for (const Dataset *dataset = output->datasets; dataset; dataset = dataset->next)
        if (output->requires_finite && dataset->tally.not_finite > 0 && !dataset->is_excused)
            status = FAIL(FAILED, "/%s is not finite, so %s was not written", dataset->name,
                          output->path.text);
    return status;
}

/* An earlier failure keeps its message. */
static Status check_values(Output *output, Status status)
{
    char message[MESSAGE_SIZE];
    snprintf(message, sizeof message, "%s", failure_message());
    const Status spooled = leave_spool(output);
    if (status != OK)
        return FAIL(status, "%s", message);
    return spooled == OK ? check_finite(output) : spooled;
}

static Status close_datasets(Output *output, Status status)
{
    while (output->datasets) {
        Dataset *dataset = output->datasets;
        output->datasets = dataset->next;
        if (status == OK) {
            tally_ranks(output->comm, &dataset->tally);
            status = set_attribute(output, dataset->id, CHECKSUM_ATTRIBUTE, H5T_NATIVE_UINT64,
                                   &dataset->tally.checksum);
        }
        hdf_close(dataset->id);
        free(dataset);
    }
    return status;
}

/* Scales need values of variable length, which only serial HDF5 may write. */
static Status attach_scales(const Output *output)
{
    const hid_t file = hdf_open(output->partial.text, H5F_ACC_RDWR);
    const bool labelled = file >= 0 && labels_attach(output->labels, file);
    TRY(written(output, H5Fclose(file) >= 0 && labelled));
    return sync_file(output->partial.text);
}

static Status keep_additions(const Output *output, bool with_own)
{
    const hid_t file = hdf_open(output->partial.text, H5F_ACC_RDONLY);
    const bool is_wanted = has_additions(output->old.text, file, with_own);
    hdf_close(file);
    if (!is_wanted)
        return OK;
    FilePath kept = output->kept;
    TRY(keep_file(output->old.text, &kept));
    if (*kept.text)
        log_line(output->log, "warning: %s holds more than Whorl writes there, and is kept as %s",
                 output->old.text, kept.text);
    return OK;
}

/* What Whorl wrote into a `previous` file is out of date, whatever it is. */
static Status publish(const Output *output, const char *previous)
{
    if (output->labels)
        TRY(attach_scales(output));
    if (*output->old.text && file_exists(output->old.text))
        TRY(keep_additions(output, !previous));
    if (previous && rename(output->path.text, previous) != 0 && errno != ENOENT)
        return cannot_write(previous);
    return publish_file(output->partial.text, output->path.text);
}

Status output_close(Output *output, Status status, const char *previous)
{
    if (!output)
        return status;
    /* Closing is collective, so a rank that has failed alone must leave the file open. */
    if (!timed_barrier(output->spare, status))
        return status;
    status = agree(output->spare, check_values(output, status));
    MPI_Comm_free(&output->spare);
    MPI_Comm comm = output->comm;
    status = close_datasets(output, status);
    const bool closed = output->file <= 0 || H5Fclose(output->file) >= 0;
    if (status == OK)
        status = agree(comm, written(output, closed));
    if (status == OK && (rank_count(comm) > 1 || !output->labels)) /* or attach_scales syncs */
        status = agree(comm, sync_file(output->partial.text));
    if (status == OK)
        status = agree(comm, rank_of(comm) == 0 ? publish(output, previous) : OK);
    if (status != OK && rank_of(comm) == 0)
        unlink(output->partial.text);
    if (output->folder >= 0)
        close(output->folder);
    labels_free(output->labels);
    free(output);
    return status;
}
