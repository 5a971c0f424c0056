#include "io/hdf/scales.h"

#include <hdf5_hl.h>
#include <stdlib.h>
#include <string.h>

struct Label {
    Label *next;
    char *dataset, *scale;
    int axis;
};

Status labels_add(Label **labels, const char *dataset, int axis, const char *scale)
{
    if (!scale)
        return OK;
    Label *label = malloc(sizeof *label);
    if (label) {
        *label = (Label){*labels, strdup(dataset), strdup(scale), axis};
        *labels = label;
    }
    return label && label->dataset && label->scale ? OK : FAIL(FAILED, "out of host memory");
}

void labels_free(Label *labels)
{
    while (labels) {
        Label *next = labels->next;
        free(labels->dataset);
        free(labels->scale);
        free(labels);
        labels = next;
    }
}

/* It is 0 for a dataset that is not open. */
static hsize_t side_of(hid_t dataset, int axis)
{
    hsize_t n[H5S_MAX_RANK] = {0};
    const hid_t space = H5Dget_space(dataset);
    H5Sget_simple_extent_dims(space, n, NULL);
    hdf_close(space);
    return n[axis];
}

static bool attach(const Label *label, hid_t dataset, hid_t scale)
{
    if (scale < 0 || side_of(scale, 0) != side_of(dataset, label->axis))
        return true;
    const char *slash = strrchr(label->scale, '/');
    if (H5DSis_scale(scale) <= 0 && H5DSset_scale(scale, slash ? slash + 1 : label->scale) < 0)
        return false;
    return strcmp(label->dataset, label->scale) == 0 ||
           H5DSattach_scale(dataset, scale, label->axis) >= 0;
}

/* Opening a dataset takes longer than attaching it, so each scale stays open for all its labels. */
static bool attach_all(const Label *first, hid_t file)
{
    const hid_t scale = H5Dopen2(file, first->scale, H5P_DEFAULT);
    bool done = true;
    for (const Label *label = first; done && label; label = label->next) {
        if (strcmp(label->scale, first->scale) != 0)
            continue;
        const hid_t dataset = H5Dopen2(file, label->dataset, H5P_DEFAULT);
        done = attach(label, dataset, scale);
        hdf_close(dataset);
    }
    hdf_close(scale);
    return done;
}

bool labels_attach(const Label *labels, hid_t file)
{
    bool done = true;
    for (const Label *label = labels; done && label; label = label->next) {
        const Label *first = labels;
        while (strcmp(first->scale, label->scale) != 0)
            first = first->next;
        done = first != label || attach_all(label, file);
    }
    return done;
}
