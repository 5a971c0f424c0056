#include "io/hdf/additions.h"

#include "platform/base/files.h"

typedef struct {
    hid_t file;
    bool with_own;
    const char *object; /* whose attributes are being visited */
} Comparison;

/* Both visitors end their walk at the first addition, by returning 1. */
static herr_t visit_attribute(hid_t object, const char *name, const H5A_info_t *info, void *context)
{
    (void)object, (void)info;
    const Comparison *comparison = context;
    return H5Aexists_by_name(comparison->file, comparison->object, name, H5P_DEFAULT) <= 0;
}

static herr_t visit_attributes(hid_t old, const char *name, Comparison *comparison)
{
    comparison->object = name;
    return H5Aiterate_by_name(old, name, H5_INDEX_NAME, H5_ITER_NATIVE, NULL, visit_attribute,
                              comparison, H5P_DEFAULT);
}

static bool has_checksum(hid_t file, const char *name)
{
    return H5Aexists_by_name(file, name, CHECKSUM_ATTRIBUTE, H5P_DEFAULT) > 0;
}

static herr_t visit_link(hid_t old, const char *name, const H5L_info_t *link, void *context)
{
    Comparison *comparison = context;
    if (link->type != H5L_TYPE_HARD)
        return 1;
    if (H5Lexists(comparison->file, name, H5P_DEFAULT) <= 0)
        return comparison->with_own || !has_checksum(old, name);
    return has_checksum(old, name) != has_checksum(comparison->file, name) ||
           visit_attributes(old, name, comparison) != 0;
}

bool has_additions(const char *old_path, hid_t file, bool with_own)
{
    const hid_t old = hdf_open(old_path, H5F_ACC_RDONLY);
    if (old < 0)
        return file_exists(old_path);
    Comparison comparison = {.file = file, .with_own = with_own};
    const bool found = visit_attributes(old, "/", &comparison) != 0 ||
                       H5Lvisit(old, H5_INDEX_NAME, H5_ITER_NATIVE, visit_link, &comparison) != 0;
    hdf_close(old);
    return found;
}
