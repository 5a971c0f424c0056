#include "io/hdf/foreign.h"

#include "io/hdf/input_file.h"

#include <ctype.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>

/* What netCDF leaves in a real variable where nothing is written: NC_FILL_DOUBLE. */
static const double NETCDF_FILL = 9.9692099683868690e+36;

/* Virtual datasets may have virtual sources, and even themselves. */
enum { MAX_SOURCE_DEPTH = 4 };

typedef struct {
    const Input *input;
    const char *name;
    hid_t id, space, creation;
} ForeignDataset;

static ForeignDataset open_dataset(const Input *input, const char *name)
{
    const hid_t id = H5Dopen2(input->file, name, H5P_DEFAULT);
    return (ForeignDataset){input, name + (*name == '/'), id, H5Dget_space(id),
                            H5Dget_create_plist(id)};
}

static void close_dataset(const ForeignDataset *dataset)
{
    hdf_close(dataset->creation);
    hdf_close(dataset->space);
    hdf_close(dataset->id);
}

#define REFUSE_DATASET(dataset, ...)                                                               \
    (set_failure_message(__VA_ARGS__), FAIL(BAD_INPUT, "%s: /%s %s", (dataset)->input->path.text,  \
                                            (dataset)->name, failure_message()))

/* A value is what is stored × scale + offset. */
typedef struct {
    double scale, offset;
} Packing;

static bool is_packed(const Input *input, const char *name, Packing *packing)
{
    *packing = (Packing){1, 0};
    input_number_of(input, name, "scale_factor", &packing->scale);
    input_number_of(input, name, "add_offset", &packing->offset);
    return packing->scale != 1 || packing->offset != 0;
}

/* A dataset that is not chunked counts as one chunk. */
static void count_chunks(const ForeignDataset *dataset, hsize_t *written, hsize_t *all)
{
    const H5D_layout_t layout = H5Pget_layout(dataset->creation);
    *all = 1;
    *written = layout != H5D_CONTIGUOUS || H5Dget_storage_size(dataset->id) > 0;
    if (layout != H5D_CHUNKED)
        return;
    hsize_t n[H5S_MAX_RANK];
    hsize_t chunk[H5S_MAX_RANK];
    H5Sget_simple_extent_dims(dataset->space, n, NULL);
    for (int axis = H5Pget_chunk(dataset->creation, H5S_MAX_RANK, chunk) - 1; axis >= 0; axis--)
        *all *= (n[axis] + chunk[axis] - 1) / chunk[axis];
    if (H5Dget_num_chunks(dataset->id, dataset->space, written) < 0)
        *written = *all; /* reading it will say that it is damaged */
}

/* Creating a dataset and leaving it is a common way to write zeros. */
static Status check_written(const ForeignDataset *dataset, bool may_be_blank)
{
    hsize_t written = 0;
    hsize_t all = 0;
    H5D_fill_time_t fill_time = H5D_FILL_TIME_NEVER;
    count_chunks(dataset, &written, &all);
    H5Pget_fill_time(dataset->creation, &fill_time);
    if (written >= all || (written == 0 && may_be_blank && fill_time != H5D_FILL_TIME_NEVER))
        return OK;
    if (written == 0)
        return REFUSE_DATASET(dataset, "was never written");
    return REFUSE_DATASET(dataset,
                          "is incomplete: %" PRIu64 " of its %" PRIu64 " chunks were never written",
                          (uint64_t)(all - written), (uint64_t)all);
}

/* Where HDF5 looks for a source: at its absolute path, and else under HDF5_VDS_PREFIX, beside the
 * virtual dataset's file, and in the working directory. */
static FilePath find_source(const Input *input, const char *file)
{
    if (strcmp(file, ".") == 0)
        return input->path;
    if (*file == '/' && file_exists(file))
        return file_path("%s", file);
    const char *name = *file == '/' ? strrchr(file, '/') + 1 : file;
    const char *prefix = getenv("HDF5_VDS_PREFIX");
    FilePath own = input->path;
    FilePath target = {0};
    const char *const folders[] = {prefix, dirname(own.text), ".",
                                   realpath(input->path.text, target.text) ? dirname(target.text)
                                                                           : NULL};
    for (int i = 0; i < COUNT_OF(folders); i++)
        if (folders[i] && file_exists(file_path("%s/%s", folders[i], name).text))
            return file_path("%s/%s", folders[i], name);
    return file_path("%s", file);
}

static Status check_storage(const ForeignDataset *dataset, int depth);

static Status check_source(const ForeignDataset *dataset, size_t mapping, int depth)
{
    FilePath file = {0};
    FilePath name = {0};
    H5Pget_virtual_filename(dataset->creation, mapping, file.text, sizeof file.text);
    H5Pget_virtual_dsetname(dataset->creation, mapping, name.text, sizeof name.text);
    /* A pattern of names, whose sources decide the shape. */
    if (strchr(file.text, '%') || strchr(name.text, '%'))
        return OK;
    Input *input = NULL;
    Array array;
    Status status = input_open(find_source(dataset->input, file.text).text, &input);
    if (status == OK)
        status = input_array(input, name.text + (*name.text == '/'), &array);
    if (status == OK) {
        const ForeignDataset source = open_dataset(input, name.text);
        status = check_storage(&source, depth + 1);
        close_dataset(&source);
    }
    input_close(input);
    if (status == OK || depth > 0)
        return status;
    return REFUSE_DATASET(dataset, "is a virtual dataset with a missing or unusable source: %s",
                          failure_message());
}

static Status check_sources(const ForeignDataset *dataset, int depth)
{
    if (depth == MAX_SOURCE_DEPTH)
        return REFUSE_DATASET(dataset, "lies under over %d virtual datasets", depth - 1);
    size_t count = 0;
    double covered = 0;
    H5Pget_virtual_count(dataset->creation, &count);
    for (size_t mapping = 0; mapping < count; mapping++) {
        TRY(check_source(dataset, mapping, depth));
        const hid_t part = H5Pget_virtual_vspace(dataset->creation, mapping);
        covered += (double)(hsize_t)H5Sget_select_npoints(part); /* vast, if it is unlimited */
        hdf_close(part);
    }
    if (covered < (double)H5Sget_simple_extent_npoints(dataset->space))
        return REFUSE_DATASET(dataset, "is a virtual dataset whose sources leave a part unfilled");
    return OK;
}

static Status check_storage(const ForeignDataset *dataset, int depth)
{
    Packing packing;
    if (depth > 0 && is_packed(dataset->input, dataset->name, &packing))
        return REFUSE_DATASET(dataset, "is packed, and a virtual dataset does not unpack it");
    return H5Pget_layout(dataset->creation) == H5D_VIRTUAL ? check_sources(dataset, depth)
                                                           : check_written(dataset, depth == 0);
}

/* x, y or z if that is the name's last part, and else a question mark. */
static char axis_letter(const char *name)
{
    const char *last = strrchr(name, '/') ? strrchr(name, '/') + 1 : name;
    return *last && !last[1] && strchr("xyzXYZ", *last) ? (char)tolower(*last) : '?';
}

/* Reads one of the two attributes in which HDF5 keeps the names of a dataset's axes. */
static bool read_per_axis(const ForeignDataset *dataset, const char *name, hid_t type, void *values)
{
    const hid_t attribute = H5Aopen(dataset->id, name, H5P_DEFAULT);
    const hid_t space = H5Aget_space(attribute);
    const hssize_t count = H5Sget_simple_extent_npoints(space);
    const bool read = count > 0 && count <= MAX_AXES && H5Aread(attribute, type, values) >= 0;
    hdf_close(space);
    hdf_close(attribute);
    hdf_close(type);
    return read;
}

static void name_axes(const ForeignDataset *dataset, char letters[MAX_AXES])
{
    hvl_t scales[MAX_AXES] = {{0}};
    char *labels[MAX_AXES] = {0};
    const hid_t text = H5Tcopy(H5T_C_S1);
    H5Tset_size(text, H5T_VARIABLE);
    read_per_axis(dataset, "DIMENSION_LABELS", text, (void *)labels);
    read_per_axis(dataset, "DIMENSION_LIST", H5Tvlen_create(H5T_STD_REF_OBJ), scales);
    for (int axis = 0; axis < MAX_AXES; axis++) {
        FilePath scale = {0};
        if (scales[axis].len > 0)
            H5Rget_name(dataset->id, H5R_OBJECT, scales[axis].p, scale.text, sizeof scale.text);
        letters[axis] = axis_letter(labels[axis] && *labels[axis] ? labels[axis] : scale.text);
        H5free_memory(labels[axis]);
        H5free_memory(scales[axis].p);
    }
}

static Status check_axis_order(const ForeignDataset *dataset)
{
    char letters[MAX_AXES];
    name_axes(dataset, letters);
    /* A plane through a box may well be called (x, z). */
    for (int axis = 0; axis + 1 < MAX_AXES; axis++)
        if (letters[axis + 1] != '?' && letters[axis] > letters[axis + 1])
            return REFUSE_DATASET(dataset,
                                  "has its axis %c before %c, but the order must be x, y, z. "
                                  "Transpose it",
                                  letters[axis], letters[axis + 1]);
    return OK;
}

Status check_stored_plainly(const Input *input, const char *name)
{
    const ForeignDataset dataset = open_dataset(input, name);
    Status status = check_storage(&dataset, 0);
    if (status == OK)
        status = check_axis_order(&dataset);
    close_dataset(&dataset);
    return status;
}

Status check_stored_whole(const Input *input, const char *name)
{
    const ForeignDataset dataset = open_dataset(input, name);
    const Status status = check_storage(&dataset, 0);
    close_dataset(&dataset);
    return status;
}

bool is_unwritten(const Input *input, const char *name)
{
    const ForeignDataset dataset = open_dataset(input, name);
    hsize_t written = 0;
    hsize_t all = 0;
    count_chunks(&dataset, &written, &all);
    close_dataset(&dataset);
    return written == 0;
}

FillValues fill_values_of(const Input *input, const char *name)
{
    double values[] = {NETCDF_FILL, 0, 0, 0};
    const ForeignDataset dataset = open_dataset(input, name);
    H5Pget_fill_value(dataset.creation, H5T_NATIVE_DOUBLE, &values[1]);
    close_dataset(&dataset);
    input_number_of(input, name, "_FillValue", &values[2]);
    input_number_of(input, name, "missing_value", &values[3]);

    FillValues fill = {0};
    _Static_assert(COUNT_OF(values) == COUNT_OF(fill.values), "each may differ");
    for (int i = 0; i < COUNT_OF(values); i++)
        if (values[i] != 0)
            fill.values[fill.count++] = values[i];
    return fill;
}

bool is_from_matlab(const Input *input, const char *name)
{
    return H5Aexists_by_name(input->file, name, "MATLAB_class", H5P_DEFAULT) > 0;
}

static Array without_ones(const Array *array)
{
    Array squeezed = {.axes = 0};
    for (int axis = 0; axis < array->axes; axis++)
        if (array->n[axis] != 1)
            squeezed.n[squeezed.axes++] = array->n[axis];
    return squeezed;
}

bool same_but_for_ones(const Array *stored, const Array *array)
{
    const Array a = without_ones(stored);
    const Array b = without_ones(array);
    return stored->axes > array->axes ? same_shape(&a, &b) : same_shape(stored, array);
}

Array as_stored(const Input *input, const char *name, const Array *array)
{
    Array stored;
    if (input_array(input, name, &stored) != OK || !same_but_for_ones(&stored, array))
        return *array;
    stored.kind = array->kind;
    stored.precision = array->precision;
    return stored;
}

/* The same block, where the axes of one point are others. */
static Piece piece_as_stored(const Piece *piece, const Array *array, const Array *stored)
{
    Piece moved = {.axes = MAX(stored->axes, 1), .count = {1}, .values = piece->values};
    for (int axis = 0, from = 0; axis < stored->axes; axis++) {
        while (stored->n[axis] != 1 && array->n[from] == 1)
            from++;
        moved.first[axis] = stored->n[axis] == 1 ? 0 : piece->first[from];
        moved.count[axis] = stored->n[axis] == 1 ? 1 : piece->count[from++];
    }
    return moved;
}

static void unpack(Packing packing, const Array *array, int64_t values, void *buffer)
{
    const int parts = array->kind == COMPLEX_VALUES ? 2 : 1;
    for (int64_t i = 0; i < values * parts; i++) {
        const double offset = i % parts == 0 ? packing.offset : 0;
        if (array->precision == DOUBLE)
            ((double *)buffer)[i] = ((double *)buffer)[i] * packing.scale + offset;
        else
            ((float *)buffer)[i] = (float)(((float *)buffer)[i] * packing.scale + offset);
    }
}

Status foreign_read(const Input *input, const char *name, const Array *array, const Part *part)
{
    const Array stored = as_stored(input, name, array);
    const Pieces pieces = pieces_of(array, part);
    Packing packing;
    const bool unpacks = is_packed(input, name, &packing);
    void *buffer = malloc(pieces.bytes);
    Status status = buffer ? OK : FAIL(FAILED, "out of host memory for %s", input->path.text);
    for (int64_t number = 0; number < pieces.count && status == OK; number++) {
        const Piece piece = piece_at(&pieces, number);
        const Piece in_file = piece_as_stored(&piece, array, &stored);
        status = input_piece(input, name, &stored, &in_file, buffer);
        if (status == OK && unpacks)
            unpack(packing, array, piece.values, buffer);
        if (status == OK)
            status = piece_place(&piece, part, value_bytes(array), buffer);
    }
    free(buffer);
    return status;
}
