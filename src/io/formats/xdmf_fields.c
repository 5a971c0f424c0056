#include "io/formats/xdmf_fields.h"

#include "io/formats/xdmf.h"
#include "spectral/equations/fields.h"

typedef struct {
    FILE *file;
    const Input *snapshot;
    const char *source;
    Lattice lattice;
} SnapshotEntry;

/* A user's dataset may hold anything. */
static bool is_field(const SnapshotEntry *entry, const char *dataset, Array *array)
{
    const Array wanted = lattice_array(&entry->lattice, DOUBLE);
    return xdmf_takes_name(dataset) && input_array(entry->snapshot, dataset, array) == OK &&
           array->kind == REAL_VALUES && same_shape(array, &wanted);
}

static Status print_scalar(void *context, const char *dataset)
{
    const SnapshotEntry *entry = context;
    Array array;
    if (!is_field(entry, dataset, &array))
        return OK;
    xdmf_begin_attribute(entry->file, dataset, "Scalar");
    xdmf_print_data(entry->file, entry->source, dataset, &array);
    fputs("    </Attribute>\n", entry->file);
    return OK;
}

static void print_vector(const SnapshotEntry *entry, const char *name,
                         const char *const *components)
{
    const int last = entry->lattice.grid.is_2d ? Y : Z;
    const int *n = entry->lattice.count;
    Array arrays[3] = {0};
    for (int axis = X; axis <= last; axis++)
        if (!is_field(entry, components[axis], &arrays[axis]))
            return;
    if (array_values(&arrays[X]) == 1) /* JOIN would take it for a number, and fail */
        return;
    xdmf_begin_attribute(entry->file, name, "Vector");
    fprintf(entry->file,
            "     <DataItem ItemType=\"Function\" Function=\"%s\" Dimensions=\"%d %d %d 3\">\n",
            last == Z ? "JOIN($0, $1, $2)" : "JOIN((0 * $0), $0, $1)", n[X], n[Y], n[Z]);
    for (int axis = last; axis >= X; axis--)
        xdmf_print_data(entry->file, entry->source, components[axis], &arrays[axis]);
    fputs("     </DataItem>\n    </Attribute>\n", entry->file);
}

static void print_state_vector(const SnapshotEntry *entry, const Physics *physics, const char *name)
{
    const unsigned set = components_named(physics, name);
    const char *components[3] = {0};
    for (int field = 0, axis = X; field < field_count(physics); field++)
        if (set >> field & 1)
            components[axis++] = field_name(physics, field);
    if (set)
        print_vector(entry, name, components);
}

/* Those whose components the snapshot holds. */
static void print_vectors(const SnapshotEntry *entry, const Physics *physics)
{
    print_state_vector(entry, physics, "velocity");
    print_vector(entry, "vorticity", (const char *[]){"vorticity_x", "vorticity_y", "vorticity_z"});
    if (physics->magnetic.present)
        print_state_vector(entry, physics, "magnetic_field");
    for (int i = 0; i < MAX_FIELDS; i++) {
        const OwnField *own = &physics->own_fields[i];
        if (own->kind == VECTOR_FIELD || own->kind == SOLENOIDAL_FIELD)
            print_state_vector(entry, physics, own->name);
    }
}

static void print_numbers(FILE *file, int count)
{
    fprintf(
        file,
        "      <DataItem Dimensions=\"%d\" NumberType=\"Float\" Precision=\"8\" Format=\"XML\">",
        count);
}

static void print_even_geometry(FILE *file, const Lattice *lattice)
{
    fputs("    <Geometry GeometryType=\"ORIGIN_DXDYDZ\">\n", file);
    print_numbers(file, 3);
    fprintf(file, "%.17g %.17g %.17g</DataItem>\n", lattice_coordinate(lattice, X, 0),
            lattice_coordinate(lattice, Y, 0), lattice_coordinate(lattice, Z, 0));
    print_numbers(file, 3);
    fprintf(file, "%.17g %.17g %.17g</DataItem>\n", lattice_spacing(lattice, X),
            lattice_spacing(lattice, Y), lattice_spacing(lattice, Z));
}

/* Unlike the sides and the spacings, these come in the viewer's order. */
static void print_stretched_geometry(FILE *file, const Lattice *lattice)
{
    fputs("    <Geometry GeometryType=\"VXVYVZ\">\n", file);
    for (int axis = Z; axis >= X; axis--) {
        print_numbers(file, lattice->count[axis]);
        for (int i = 0; i < lattice->count[axis]; i++)
            fprintf(file, "%s%.17g", i > 0 ? " " : "", lattice_coordinate(lattice, axis, i));
        fputs("</DataItem>\n", file);
    }
}

/* VTK's reader fails on the vectors of a 2DCoRectMesh, so a plane is a box of one layer. */
static void print_mesh(FILE *file, const Lattice *lattice)
{
    const int *n = lattice->count;
    const bool is_stretched = lattice->grid.has_walls;
    fprintf(file, "    <Topology TopologyType=\"%s\" Dimensions=\"%d %d %d\"/>\n",
            is_stretched ? "3DRectMesh" : "3DCoRectMesh", n[X], n[Y], n[Z]);
    (is_stretched ? print_stretched_geometry : print_even_geometry)(file, lattice);
    fputs("    </Geometry>\n", file);
}

void xdmf_print_fields(FILE *entries, const Input *snapshot, const char *source,
                       const Lattice *lattice, const Physics *physics, bool as_block)
{
    SnapshotEntry entry = {entries, snapshot, source, *lattice};
    double time = 0;
    input_number(snapshot, "time", &time);
    fprintf(entries, "  <Grid Name=\"box\" GridType=\"%s\">\n    <Time Value=\"%.17g\"/>\n",
            as_block ? "Collection\" CollectionType=\"Spatial" : "Uniform", time);
    if (as_block)
        fputs("   <Grid Name=\"box\" GridType=\"Uniform\">\n", entries);
    print_mesh(entries, &entry.lattice);
    input_each(snapshot, print_scalar, &entry);
    print_vectors(&entry, physics);
    fputs(as_block ? "   </Grid>\n  </Grid>\n" : "  </Grid>\n", entries);
}
