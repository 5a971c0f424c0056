#include "io/hdf/signature.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *start, *format, *remedy;
} FORMATS[] = {
    {"CDF\x01", "a netCDF-3 file", "Convert it with `nccopy -k nc4`"},
    {"CDF\x02", "a netCDF-3 file", "Convert it with `nccopy -k nc4`"},
    {"CDF\x05", "a netCDF file in the CDF-5 format", "Convert it with `nccopy -k nc4`"},
    {"MATLAB 5.0", "a MATLAB v5 file",
     "Save it with -v7.3, each array permuted to (z, y, x), since MATLAB stores the axes reversed"},
    {"\x93NUMPY", "a NumPy .npy file", "Write its array with h5py"},
    {"PK\x03\x04", "a zip archive, such as NumPy's .npz", "Write its arrays with h5py"},
    {"\x0e\x03\x13\x01", "an HDF4 file", "Convert it with `h4toh5`"},
    {"\x1f\x8b", "compressed with gzip", "Unpack it with `gunzip`"},
    {"version https://git-lfs", "a Git LFS pointer", "Fetch the file with `git lfs pull`"},
};

Status refuse_unopened(const char *path)
{
    char start[32] = "";
    FILE *file = fopen(path, "rb");
    if (file) {
        start[fread(start, 1, sizeof start - 1, file)] = 0;
        fclose(file);
    }
    for (int i = 0; i < COUNT_OF(FORMATS); i++)
        if (strncmp(start, FORMATS[i].start, strlen(FORMATS[i].start)) == 0)
            return FAIL(BAD_INPUT, "%s is not an HDF5 file, but %s. %s.", path, FORMATS[i].format,
                        FORMATS[i].remedy);
    return FAIL(BAD_INPUT, "%s is truncated or damaged, or is not an HDF5 file", path);
}
