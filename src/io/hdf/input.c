#include "io/hdf/input.h"

#include "io/hdf/input_file.h"
#include "io/hdf/signature.h"

#include <assert.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static herr_t pass_over(hid_t object, const char *name, const H5A_info_t *facts, void *context)
{
    (void)object;
    (void)name;
    (void)facts;
    (void)context;
    return 0;
}

/* An attribute that cannot be read must not pass for one that is absent. */
static Status check_attributes(Input *input)
{
    if (H5Aiterate2(input->file, H5_INDEX_NAME, H5_ITER_NATIVE, NULL, pass_over, NULL) >= 0)
        return OK;
    hdf_close(input->file);
    input->file = H5I_INVALID_HID;
    return FAIL(BAD_INPUT, "%s is damaged: its attributes cannot be read", input->path.text);
}

static Status open_file(const char *path, Input *input)
{
    hdf_silence();
    *input = (Input){.path = file_path("%s", path)};
    struct stat facts;
    if (stat(path, &facts) != 0 || access(path, R_OK) != 0)
        return FAIL(BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    if (!S_ISREG(facts.st_mode))
        return FAIL(BAD_INPUT, "%s is not a file", path);

    input->file = hdf_open(path, H5F_ACC_RDONLY);
    return input->file < 0 ? refuse_unopened(path) : check_attributes(input);
}

double input_format(const Input *input)
{
    double format = 0;
    return input_number(input, FORMAT_ATTRIBUTE, &format) ? format : 0;
}

Status input_open(const char *path, Input **opened)
{
    *opened = NULL;
    Input input;
    TRY(open_file(path, &input));
    const double format = input_format(&input);
    if (format <= FORMAT_VERSION && (*opened = malloc(sizeof input))) {
        **opened = input;
        return OK;
    }
    hdf_close(input.file);
    if (format <= FORMAT_VERSION)
        return FAIL(FAILED, "out of host memory for %s", path);
    return FAIL(BAD_INPUT,
                "%s has format version %g, which is newer than this Whorl's (%d). "
                "Use the Whorl that wrote it, or a later one.",
                path, format, FORMAT_VERSION);
}

void input_close(Input *input)
{
    if (input)
        hdf_close(input->file);
    free(input);
}

bool input_is_newer(const char *path)
{
    Input input;
    const bool newer = open_file(path, &input) == OK && input_format(&input) > FORMAT_VERSION;
    hdf_close(input.file);
    return newer;
}

const char *input_path(const Input *input)
{
    return input->path.text;
}

bool input_has(const Input *input, const char *name)
{
    return H5Lexists(input->file, name, H5P_DEFAULT) > 0;
}

/* Reads an attribute that holds one value. */
static bool read_attribute(const Input *input, const char *object, const char *name, hid_t type,
                           void *value)
{
    const hid_t attribute = H5Aopen_by_name(input->file, object, name, H5P_DEFAULT, H5P_DEFAULT);
    const hid_t space = H5Aget_space(attribute);
    const bool read =
        H5Sget_simple_extent_npoints(space) == 1 && H5Aread(attribute, type, value) >= 0;
    hdf_close(space);
    hdf_close(attribute);
    return read;
}

bool input_number(const Input *input, const char *name, double *value)
{
    if (read_attribute(input, ".", name, H5T_NATIVE_DOUBLE, value))
        return true;
    for (int i = 0; i < input->assumed_count; i++)
        if (strcmp(input->assumed[i].name, name) == 0) {
            *value = input->assumed[i].value;
            return true;
        }
    return false;
}

Status input_required(const Input *input, const char *name, double *value)
{
    if (input_number(input, name, value))
        return OK;
    return FAIL(BAD_INPUT, "%s is damaged: it has no attribute %s", input->path.text, name);
}

void input_assume(Input *input, const char *name, double value)
{
    assert(input->assumed_count < COUNT_OF(input->assumed));
    snprintf(input->assumed[input->assumed_count].name, sizeof input->assumed->name, "%s", name);
    input->assumed[input->assumed_count++].value = value;
}

bool input_number_of(const Input *input, const char *dataset, const char *name, double *value)
{
    return read_attribute(input, dataset, name, H5T_NATIVE_DOUBLE, value);
}

bool input_checksum(const Input *input, const char *name, uint64_t *checksum)
{
    return read_attribute(input, name, CHECKSUM_ATTRIBUTE, H5T_NATIVE_UINT64, checksum);
}

static char *read_text(const Input *input, const char *object, const char *name)
{
    const hid_t attribute = H5Aopen_by_name(input->file, object, name, H5P_DEFAULT, H5P_DEFAULT);
    const hid_t type = H5Aget_type(attribute);
    char *text = NULL;
    char *variable = NULL; /* as h5py writes a string */
    if (H5Tis_variable_str(type) > 0) {
        if (read_attribute(input, object, name, type, (void *)&variable) && variable)
            text = strdup(variable);
        H5free_memory(variable);
    } else if (H5Tget_class(type) == H5T_STRING && (text = calloc(H5Tget_size(type) + 1, 1))) {
        read_attribute(input, object, name, type, text);
    }
    hdf_close(type);
    hdf_close(attribute);
    return text;
}

char *input_text(const Input *input, const char *name)
{
    return read_text(input, ".", name);
}

bool input_holds(const Input *input, const char *kind)
{
    char *content = input_text(input, "content");
    const bool matches = content && strcmp(content, kind) == 0;
    free(content);
    return matches;
}

bool input_is_scale(const Input *input, const char *name)
{
    char *class = read_text(input, name, "CLASS");
    const bool is_scale = class && strcmp(class, "DIMENSION_SCALE") == 0;
    free(class);
    return is_scale;
}

static bool has_real_member(hid_t compound, const char *name)
{
    const int member = H5Tget_member_index(compound, name);
    return member >= 0 && H5Tget_member_class(compound, member) == H5T_FLOAT;
}

static bool classify(hid_t type, Array *array)
{
    size_t number_bytes = H5Tget_size(type);
    switch (H5Tget_class(type)) {
    case H5T_INTEGER:
        *array = (Array){.kind = INTEGER_VALUES, .precision = DOUBLE};
        return true;
    case H5T_FLOAT:
        array->kind = REAL_VALUES;
        break;
    case H5T_COMPOUND:
        if (H5Tget_nmembers(type) != 2 || !has_real_member(type, "r") ||
            !has_real_member(type, "i"))
            return false;
        array->kind = COMPLEX_VALUES;
        number_bytes /= 2;
        break;
    default:
        return false;
    }
    array->precision = number_bytes > sizeof(float) ? DOUBLE : SINGLE;
    return true;
}

bool input_is_not_numbers(const Input *input, const char *name)
{
    const hid_t dataset = H5Dopen2(input->file, name, H5P_DEFAULT);
    const hid_t type = H5Dget_type(dataset);
    Array array;
    const bool is_other = type >= 0 && !classify(type, &array);
    hdf_close(type);
    hdf_close(dataset);
    return is_other;
}

static bool measure(hid_t space, Array *array)
{
    hsize_t n[H5S_MAX_RANK] = {0};
    const bool is_null = H5Sget_simple_extent_type(space) == H5S_NULL;
    array->axes = is_null ? 1 : H5Sget_simple_extent_dims(space, n, NULL);
    double values = 1;
    for (int axis = 0; axis < MIN(array->axes, MAX_AXES); axis++) {
        array->n[axis] = (int64_t)n[axis];
        values *= (double)MAX(n[axis], 1);
    }
    return array->axes >= 0 && array->axes <= MAX_AXES && values < 0x1p56;
}

Status input_array(const Input *input, const char *name, Array *array)
{
    *array = (Array){0};
    const char *path = input->path.text;
    const hid_t dataset = H5Dopen2(input->file, name, H5P_DEFAULT);
    const hid_t type = H5Dget_type(dataset);
    const hid_t space = H5Dget_space(dataset);
    Status status = OK;
    if (dataset < 0)
        status = FAIL(BAD_INPUT, "%s has no %sdataset /%s", path,
                      input_has(input, name) ? "readable " : "", name);
    else if (!classify(type, array))
        status =
            FAIL(BAD_INPUT, "%s: /%s has the wrong type: it is neither real nor complex {r, i}",
                 path, name);
    else if (!measure(space, array))
        status = FAIL(BAD_INPUT, "%s: /%s has too many axes or values", path, name);
    hdf_close(space);
    hdf_close(type);
    hdf_close(dataset);
    return status;
}

static bool is_reversed(const Array *stored, const Array *array)
{
    Array reversed = *stored;
    for (int axis = 0; axis < stored->axes; axis++)
        reversed.n[axis] = stored->n[stored->axes - 1 - axis];
    return same_shape(&reversed, array);
}

Status input_matches(const Input *input, const char *name, const Array *array, Array *stored)
{
    TRY(input_array(input, name, stored));
    if (!same_shape(stored, array))
        return FAIL(BAD_INPUT, "%s: /%s has the shape %s, but must be %s%s", input->path.text, name,
                    shape_text(stored).text, shape_text(array).text,
                    is_reversed(stored, array) ? ". Is its axis order reversed? Transpose it" : "");
    if (stored->kind == COMPLEX_VALUES && array->kind != COMPLEX_VALUES)
        return FAIL(BAD_INPUT, "%s: /%s has the wrong type: it is complex, but must be real",
                    input->path.text, name);
    return OK;
}

/* Turns real numbers into complex ones, in place. */
static void add_imaginary_parts(char *buffer, int64_t count, size_t width)
{
    for (int64_t i = count - 1; i >= 0; i--) {
        memmove(buffer + 2 * i * width, buffer + i * width, width);
        memset(buffer + (2 * i + 1) * width, 0, width);
    }
}

static Status refuse_unread(const Input *input, const char *name, hid_t dataset)
{
    const hid_t creation = H5Dget_create_plist(dataset);
    set_failure_message("%s: /%s is damaged: its values cannot be read", input->path.text, name);
    for (int i = 0; i < H5Pget_nfilters(creation); i++) {
        char label[32] = "";
        const H5Z_filter_t filter =
            H5Pget_filter2(creation, i, NULL, &(size_t){0}, NULL, sizeof label - 1, label, NULL);
        if (H5Zfilter_avail(filter) <= 0)
            set_failure_message("%s: /%s is compressed with the filter %s (%d), which this HDF5 "
                                "lacks. Save it with gzip or with no compression, or name the "
                                "filter's plugin in HDF5_PLUGIN_PATH",
                                input->path.text, name, label, filter);
    }
    hdf_close(creation);
    return BAD_INPUT;
}

Status input_piece(const Input *input, const char *name, const Array *array, const Piece *piece,
                   void *buffer)
{
    Array read;
    TRY(input_matches(input, name, array, &read));
    const bool widen = array->kind == COMPLEX_VALUES && read.kind != COMPLEX_VALUES;
    read.kind = widen ? REAL_VALUES : array->kind;
    read.precision = array->precision;

    const hid_t dataset = H5Dopen2(input->file, name, H5P_DEFAULT);
    const hid_t type = hdf_type(&read);
    const Selection at = hdf_select(dataset, piece);
    const herr_t result = H5Dread(dataset, type, at.in_memory, at.in_file, H5P_DEFAULT, buffer);
    const Status status = result < 0 ? refuse_unread(input, name, dataset) : OK;
    hdf_deselect(at);
    hdf_close(type);
    hdf_close(dataset);
    TRY(status);
    if (widen)
        add_imaginary_parts(buffer, piece->values, value_bytes(&read));
    return OK;
}

Status input_read(const Input *input, const char *name, const Array *array, const Part *part)
{
    const Pieces pieces = pieces_of(array, part);
    void *buffer = malloc(pieces.bytes);
    Status status = buffer ? OK : FAIL(FAILED, "out of host memory for %s", input->path.text);
    for (int64_t number = 0; number < pieces.count && status == OK; number++) {
        const Piece piece = piece_at(&pieces, number);
        status = input_piece(input, name, array, &piece, buffer);
        if (status == OK)
            status = piece_place(&piece, part, value_bytes(array), buffer);
    }
    free(buffer);
    return status;
}

Status input_whole(const Input *input, const char *name, const Array *array, void *values)
{
    const Part all = whole_array(array, values);
    return input_read(input, name, array, &all);
}
