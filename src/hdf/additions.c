#include "hdf/additions.h"

#include "base/files.h"
#include "hdf/scales.h"

#include <hdf5_hl.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    hid_t file;
    hid_t bare; /* copies an object without its attributes */
    Label *labels;
    const char *dataset; /* the one whose scales are being listed */
} Copying;

/* References, as between a scale and its datasets, would point nowhere in another file. */
static herr_t copy_attribute(hid_t from, const char *name, const H5A_info_t *info, void *context)
{
    (void)info;
    const hid_t to = *(const hid_t *)context;
    const hid_t attribute = H5Aopen(from, name, H5P_DEFAULT);
    const hid_t stored = H5Aget_type(attribute);
    const hid_t type = H5Tcopy(stored);
    const hid_t space = H5Aget_space(attribute);
    bool done = H5Aexists(to, name) > 0 || H5Tdetect_class(type, H5T_REFERENCE) > 0;
    void *values = done ? NULL : calloc(H5Sget_simple_extent_npoints(space) + 1, H5Tget_size(type));
    if (values && H5Aread(attribute, type, values) >= 0) {
        const hid_t copy = H5Acreate2(to, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
        done = H5Awrite(copy, type, values) >= 0;
        hdf_close(copy);
        H5Dvlen_reclaim(type, space, H5P_DEFAULT, values);
    }
    free(values);
    hdf_close(space);
    hdf_close(type);
    hdf_close(stored);
    hdf_close(attribute);
    return done ? 0 : -1;
}

static bool copy_attributes(hid_t from, hid_t file, const char *name)
{
    hid_t to = H5Oopen(file, name, H5P_DEFAULT);
    const herr_t result = H5Aiterate2(from, H5_INDEX_NAME, H5_ITER_INC, NULL, copy_attribute, &to);
    hdf_close(to);
    return result >= 0;
}

static herr_t list_scale(hid_t dataset, unsigned axis, hid_t scale, void *context)
{
    (void)dataset;
    Copying *copying = context;
    FilePath name;
    if (H5Iget_name(scale, name.text, sizeof name.text) > 0)
        labels_add(&copying->labels, copying->dataset, (int)axis, name.text);
    return 0;
}

static void list_scales(Copying *copying, hid_t dataset, const char *name)
{
    const hid_t space = H5Dget_space(dataset);
    copying->dataset = name;
    for (int axis = 0; axis < H5Sget_simple_extent_ndims(space); axis++)
        H5DSiterate_scales(dataset, axis, NULL, list_scale, copying);
    hdf_close(space);
}

/* A group comes empty: the walk reaches its members next. */
static bool copy_object(Copying *copying, hid_t object, const char *name)
{
    if (H5Iget_type(object) == H5I_GROUP) {
        const hid_t group = H5Gcreate2(copying->file, name, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
        hdf_close(group);
        return group >= 0;
    }
    if (H5Iget_type(object) == H5I_DATASET)
        list_scales(copying, object, name);
    return H5Ocopy(object, ".", copying->file, name, copying->bare, H5P_DEFAULT) >= 0;
}

static bool copy_link(hid_t old, const char *name, const H5L_info_t *link, hid_t file)
{
    char *value = malloc(link->u.val_size);
    bool done = value && H5Lget_val(old, name, value, link->u.val_size, H5P_DEFAULT) >= 0;
    if (done && link->type == H5L_TYPE_SOFT)
        done = H5Lcreate_soft(value, file, name, H5P_DEFAULT, H5P_DEFAULT) >= 0;
    else if (done)
        done = H5Lcreate_ud(file, name, link->type, value, link->u.val_size, H5P_DEFAULT,
                            H5P_DEFAULT) >= 0;
    free(value);
    return done;
}

static herr_t copy_member(hid_t old, const char *name, const H5L_info_t *link, void *context)
{
    Copying *copying = context;
    const bool is_there = H5Lexists(copying->file, name, H5P_DEFAULT) > 0;
    if (link->type != H5L_TYPE_HARD)
        return is_there || copy_link(old, name, link, copying->file) ? 0 : -1;
    const hid_t object = H5Oopen(old, name, H5P_DEFAULT);
    const bool done = (is_there || copy_object(copying, object, name)) &&
                      copy_attributes(object, copying->file, name);
    hdf_close(object);
    return done ? 0 : -1;
}

bool copy_additions(const char *old_path, hid_t file)
{
    const hid_t old = hdf_open(old_path, H5F_ACC_RDONLY);
    if (old < 0)
        return !file_exists(old_path); /* a user may have moved it away just now */
    Copying copying = {.file = file, .bare = H5Pcreate(H5P_OBJECT_COPY)};
    H5Pset_copy_object(copying.bare, H5O_COPY_WITHOUT_ATTR_FLAG);
    const bool done = copy_attributes(old, file, "/") &&
                      H5Lvisit(old, H5_INDEX_NAME, H5_ITER_INC, copy_member, &copying) >= 0 &&
                      labels_attach(copying.labels, file);
    labels_free(copying.labels);
    hdf_close(copying.bare);
    hdf_close(old);
    return done;
}
