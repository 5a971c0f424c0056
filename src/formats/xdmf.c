#include "formats/xdmf.h"

#include "base/files.h"
#include "hdf/input.h"

#include <stdio.h>
#include <string.h>

#define HEAD                                                                                       \
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<Xdmf Version=\"2.0\">\n<Domain>\n"               \
    "<Grid Name=\"fields\" GridType=\"Collection\" CollectionType=\"Temporal\">\n"
#define FOOT "</Grid>\n</Domain>\n</Xdmf>\n"

/* The vectors that a snapshot shows, where it holds their components. */
static const struct {
    const char *name;
    const char *components[3];
} VECTORS[] = {
    {"velocity", {"u", "v", "w"}},
    {"vorticity", {"vorticity_x", "vorticity_y", "vorticity_z"}},
    {"magnetic_field", {"bx", "by", "bz"}},
};

typedef struct {
    FILE *file;
    const Input *snapshot;
    const char *name;
    const Grid *grid;
} Entry;

static void print_escaped(FILE *file, const char *text)
{
    for (; *text; text++)
        if (strchr("<>&\"", *text))
            fprintf(file, "&#%d;", *text);
        else
            fputc(*text, file);
}

static Status print_data(const Entry *entry, const char *dataset)
{
    Array array;
    TRY(input_array(entry->snapshot, dataset, &array));
    const int *n = entry->grid->n;
    fprintf(entry->file,
            "      <DataItem Dimensions=\"%d %d %d\" NumberType=\"Float\" Precision=\"%zu\" "
            "Format=\"HDF\">%s:/",
            n[X], n[Y], n[Z], real_bytes(array.precision), entry->name);
    print_escaped(entry->file, dataset);
    fputs("</DataItem>\n", entry->file);
    return OK;
}

static Status print_scalar(void *context, const char *dataset)
{
    const Entry *entry = context;
    fputs("    <Attribute Name=\"", entry->file);
    print_escaped(entry->file, dataset);
    fputs("\" AttributeType=\"Scalar\" Center=\"Node\">\n", entry->file);
    TRY(print_data(entry, dataset));
    fputs("    </Attribute>\n", entry->file);
    return OK;
}

static Status print_vector(const Entry *entry, const char *name, const char *const *components)
{
    for (int axis = X; axis <= Z; axis++)
        if (!input_has(entry->snapshot, components[axis]))
            return OK;
    const int *n = entry->grid->n;
    fprintf(entry->file,
            "    <Attribute Name=\"%s\" AttributeType=\"Vector\" Center=\"Node\">\n"
            "     <DataItem ItemType=\"Function\" Function=\"JOIN($0, $1, $2)\" "
            "Dimensions=\"%d %d %d 3\">\n",
            name, n[X], n[Y], n[Z]);
    for (int axis = Z; axis >= X; axis--)
        TRY(print_data(entry, components[axis]));
    fputs("     </DataItem>\n    </Attribute>\n", entry->file);
    return OK;
}

static Status print_entry(Entry *entry)
{
    double time = 0;
    input_number(entry->snapshot, "time", &time);
    const int *n = entry->grid->n;
    const double *length = entry->grid->length;
    const char *triple = "Dimensions=\"3\" NumberType=\"Float\" Precision=\"8\" Format=\"XML\"";
    fprintf(entry->file,
            "  <Grid Name=\"box\" GridType=\"Uniform\">\n"
            "    <Time Value=\"%.17g\"/>\n"
            "    <Topology TopologyType=\"3DCoRectMesh\" Dimensions=\"%d %d %d\"/>\n"
            "    <Geometry GeometryType=\"ORIGIN_DXDYDZ\">\n"
            "      <DataItem %s>0 0 0</DataItem>\n"
            "      <DataItem %s>%.17g %.17g %.17g</DataItem>\n"
            "    </Geometry>\n",
            time, n[X], n[Y], n[Z], triple, triple, length[X] / n[X], length[Y] / n[Y],
            length[Z] / n[Z]);
    TRY(input_each(entry->snapshot, print_scalar, entry));
    for (int i = 0; i < COUNT_OF(VECTORS); i++)
        TRY(print_vector(entry, VECTORS[i].name, VECTORS[i].components));
    fputs("  </Grid>\n", entry->file);
    return OK;
}

Status xdmf_create(const char *path)
{
    return save_text(path, HEAD FOOT);
}

/* Writing over the foot keeps the cost of a snapshot from growing with their number. */
Status xdmf_append(const char *path, const Grid *grid, const char *snapshot, const char *name)
{
    Input *input = NULL;
    TRY(input_open(snapshot, &input));
    Entry entry = {fopen(path, "r+"), input, name, grid};
    char buffer[1 << 16]; /* so that a reader meets all of an entry or none */
    Status status = OK;
    if (!entry.file || setvbuf(entry.file, buffer, _IOFBF, sizeof buffer) != 0 ||
        fseek(entry.file, -(long)strlen(FOOT), SEEK_END) != 0)
        status = cannot_write(path);
    if (status == OK)
        status = print_entry(&entry);
    if (entry.file) {
        fputs(FOOT, entry.file);
        if (fclose(entry.file) != 0)
            status = cannot_write(path);
    }
    input_close(input);
    return status;
}
