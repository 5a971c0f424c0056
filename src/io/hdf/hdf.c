#include "io/hdf/hdf.h"

void hdf_silence(void)
{
    /* Its clean-up would try again to close a file that it failed to close, and crash. */
    H5dont_atexit();
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
}

hid_t hdf_open(const char *path, unsigned mode)
{
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_file_locking(access, false, true); /* some cluster file systems refuse locks */
    if (mode == H5F_ACC_RDWR)
        H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_LATEST);
    const hid_t file = H5Fopen(path, mode, access);
    hdf_close(access);
    return file;
}

void hdf_close(hid_t id)
{
    if (id > 0)
        H5Idec_ref(id);
}

hid_t hdf_type(const Array *array)
{
    const hid_t real = array->precision == DOUBLE ? H5T_NATIVE_DOUBLE : H5T_NATIVE_FLOAT;
    if (array->kind != COMPLEX_VALUES)
        return H5Tcopy(array->kind == REAL_VALUES ? real : H5T_NATIVE_INT64);
    const hid_t type = H5Tcreate(H5T_COMPOUND, value_bytes(array));
    H5Tinsert(type, "r", 0, real);
    H5Tinsert(type, "i", real_bytes(array->precision), real);
    return type;
}

Selection hdf_select(hid_t dataset, const Piece *piece)
{
    hsize_t first[MAX_AXES];
    hsize_t count[MAX_AXES];
    for (int axis = 0; axis < piece->axes; axis++) {
        first[axis] = piece->first[axis];
        count[axis] = MAX(piece->count[axis], 1);
    }
    /* HDF5 is far faster when the two shapes are the same. */
    const Selection selection = {H5Dget_space(dataset), H5Screate_simple(piece->axes, count, NULL)};
    if (piece->values == 0) {
        H5Sselect_none(selection.in_file);
        H5Sselect_none(selection.in_memory);
    } else if (H5Sget_simple_extent_ndims(selection.in_file) > 0) {
        H5Sselect_hyperslab(selection.in_file, H5S_SELECT_SET, first, NULL, count, NULL);
    }
    return selection;
}

void hdf_deselect(Selection selection)
{
    hdf_close(selection.in_file);
    hdf_close(selection.in_memory);
}
