#include "formats/xdmf.h"

#include "base/files.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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
    Lattice lattice;
    char sides[48], dimensions[48]; /* of the mesh, which always has three, and of an array */
} Entry;

static void print_escaped(FILE *file, const char *text)
{
    for (; *text; text++)
        if (strchr("<>&\"", *text))
            fprintf(file, "&#%d;", *text);
        else
            fputc(*text, file);
}

/* A user's dataset may hold anything, under any name. XDMF splits a name at a colon, and XML
 * takes neither control characters nor bytes that are not UTF-8. */
static bool is_field(const Entry *entry, const char *dataset, Array *array)
{
    for (const unsigned char *letter = (const unsigned char *)dataset; *letter; letter++)
        if (*letter < ' ' || *letter > '~' || *letter == ':')
            return false;
    const Array wanted = lattice_array(&entry->lattice, DOUBLE);
    return input_array(entry->snapshot, dataset, array) == OK && array->kind == REAL_VALUES &&
           same_shape(array, &wanted);
}

static void print_data(const Entry *entry, const char *dataset, const Array *array)
{
    fprintf(entry->file,
            "      <DataItem Dimensions=\"%s\" NumberType=\"Float\" Precision=\"%zu\" "
            "Format=\"HDF\">%s:/",
            entry->dimensions, real_bytes(array->precision), entry->name);
    print_escaped(entry->file, dataset);
    fputs("</DataItem>\n", entry->file);
}

static Status print_scalar(void *context, const char *dataset)
{
    const Entry *entry = context;
    Array array;
    if (!is_field(entry, dataset, &array))
        return OK;
    fputs("    <Attribute Name=\"", entry->file);
    print_escaped(entry->file, dataset);
    fputs("\" AttributeType=\"Scalar\" Center=\"Node\">\n", entry->file);
    print_data(entry, dataset, &array);
    fputs("    </Attribute>\n", entry->file);
    return OK;
}

static void print_vector(const Entry *entry, const char *name, const char *const *components)
{
    const int axes = entry->lattice.axes;
    Array arrays[3] = {0};
    for (int axis = X; axis < axes; axis++)
        if (!is_field(entry, components[axis], &arrays[axis]))
            return;
    fprintf(entry->file,
            "    <Attribute Name=\"%s\" AttributeType=\"Vector\" Center=\"Node\">\n"
            "     <DataItem ItemType=\"Function\" Function=\"%s\" Dimensions=\"%s 3\">\n",
            name, axes == 3 ? "JOIN($0, $1, $2)" : "JOIN((0 * $0), $0, $1)", entry->sides);
    for (int axis = axes - 1; axis >= X; axis--)
        print_data(entry, components[axis], &arrays[axis]);
    fputs("     </DataItem>\n    </Attribute>\n", entry->file);
}

/* VTK's reader fails on the vectors of a 2DCoRectMesh, so a plane is a box of one layer. */
static void print_mesh(Entry *entry)
{
    const int *n = entry->lattice.count;
    const int *first = entry->lattice.first;
    const double *spacing = entry->lattice.spacing;
    snprintf(entry->sides, sizeof entry->sides, "%d %d %d", n[X], n[Y], n[Z]);
    snprintf(entry->dimensions, sizeof entry->dimensions,
             entry->lattice.axes == 3 ? "%d %d %d" : "%d %d", n[X], n[Y], n[Z]);
    const char *triple = "Dimensions=\"3\" NumberType=\"Float\" Precision=\"8\" Format=\"XML\"";
    fprintf(entry->file,
            "    <Topology TopologyType=\"3DCoRectMesh\" Dimensions=\"%s\"/>\n"
            "    <Geometry GeometryType=\"ORIGIN_DXDYDZ\">\n"
            "      <DataItem %s>%.17g %.17g %.17g</DataItem>\n"
            "      <DataItem %s>%.17g %.17g %.17g</DataItem>\n"
            "    </Geometry>\n",
            entry->sides, triple, first[X] * spacing[X], first[Y] * spacing[Y],
            first[Z] * spacing[Z], triple, spacing[X], spacing[Y], spacing[Z]);
}

void xdmf_print_entry(FILE *entries, const char *snapshot, const char *name, const Lattice *whole)
{
    Input *input = NULL;
    if (input_open(snapshot, &input) != OK)
        return;
    Entry entry = {.file = entries, .snapshot = input, .name = name, .lattice = *whole};
    lattice_read(input, &entry.lattice);
    double time = 0;
    input_number(input, "time", &time);
    fprintf(entries, "  <Grid Name=\"box\" GridType=\"Uniform\">\n    <Time Value=\"%.17g\"/>\n",
            time);
    print_mesh(&entry);
    input_each(input, print_scalar, &entry);
    for (int i = 0; i < COUNT_OF(VECTORS); i++)
        print_vector(&entry, VECTORS[i].name, VECTORS[i].components);
    fputs("  </Grid>\n", entries);
    input_close(input);
}

/* NULL if there is no memory. Free it. */
static char *with_foot(const char *head, const char *entries)
{
    const size_t size = strlen(head) + strlen(entries) + sizeof FOOT;
    char *text = malloc(size);
    if (text)
        snprintf(text, size, "%s%s" FOOT, head, entries);
    return text;
}

Status xdmf_create(const char *path, const char *entries)
{
    char *text = with_foot(HEAD, entries);
    const Status status = text ? save_text(path, text) : cannot_write(path);
    free(text);
    return status;
}

static int64_t foot_offset(int file)
{
    return lseek(file, 0, SEEK_END) - (int64_t)strlen(FOOT);
}

bool xdmf_can_grow(const char *path)
{
    const int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return false;
    char end[sizeof FOOT] = "";
    const bool has_foot =
        read_at(file, end, strlen(FOOT), foot_offset(file)) && strcmp(end, FOOT) == 0;
    close(file);
    return has_foot;
}

/* Writing over the foot keeps the cost of a snapshot from growing with their number. One write
 * lets a reader meet all of an entry or none. */
Status xdmf_append(const char *path, const char *entries)
{
    if (!*entries)
        return OK;
    const int file = open(path, O_WRONLY | O_CLOEXEC);
    if (file < 0)
        return cannot_write(path);
    char *text = with_foot("", entries);
    Status status =
        text && write_at(file, text, strlen(text), foot_offset(file)) ? OK : cannot_write(path);
    if (close(file) != 0)
        status = cannot_write(path);
    free(text);
    return status;
}
