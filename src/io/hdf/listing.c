/* The datasets of a file. Whorl sorts their names itself: when HDF5 1.10 sorts a damaged group, it
 * frees memory that it never allocated. */
#include "io/hdf/input.h"
#include "io/hdf/input_file.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    char **names;
    size_t count;
} Listing;

static herr_t list_link(hid_t root, const char *name, const H5L_info_t *link, void *context)
{
    Listing *listing = context;
    if (link->type != H5L_TYPE_HARD)
        return 0;
    const hid_t object = H5Oopen(root, name, H5P_DEFAULT);
    const H5I_type_t type = H5Iget_type(object);
    hdf_close(object);
    if (type != H5I_DATASET)
        return object < 0 ? -1 : 0;
    char **names = (char **)realloc((void *)listing->names, (listing->count + 1) * sizeof *names);
    if (!names)
        return -1;
    listing->names = names;
    return (names[listing->count++] = strdup(name)) ? 0 : -1;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

Status input_each(const Input *input, DatasetVisitor visit, void *context)
{
    Listing listing = {0};
    Status status = OK;
    if (H5Lvisit(input->file, H5_INDEX_NAME, H5_ITER_NATIVE, list_link, &listing) < 0)
        status = FAIL(BAD_INPUT, "%s is damaged: its datasets cannot be listed", input->path.text);
    else if (listing.count > 0)
        qsort((void *)listing.names, listing.count, sizeof *listing.names, by_name);
    for (size_t i = 0; i < listing.count; i++) {
        if (status == OK)
            status = visit(context, listing.names[i]);
        free(listing.names[i]);
    }
    free((void *)listing.names);
    return status;
}
