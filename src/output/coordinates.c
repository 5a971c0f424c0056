#include "output/coordinates.h"

#include "base/files.h"
#include "case/case.h"

#include <stdio.h>

static FilePath coordinate_name(const Physics *physics, int axis)
{
    FilePath name = file_path("%c", 'x' + axis);
    while (field_named(physics, name.text) >= 0)
        name = file_path("%s_", name.text);
    return name;
}

Status write_coordinates(Output *output, const char *group, const Lattice *lattice, int left_out,
                         const Physics *physics, Coordinates *coordinates)
{
    for (int axis = X, count = 0; axis < lattice->axes; axis++) {
        if (axis == left_out)
            continue;
        char *path = coordinates->paths[count];
        snprintf(path, sizeof *coordinates->paths, "%.2s%.*s", group, SCALAR_NAME_SIZE,
                 coordinate_name(physics, axis).text);
        coordinates->axes[count++] = path;
        const double spacing = lattice->spacing[axis];
        TRY(output_even_axis(output, path, lattice->count[axis], lattice->first[axis] * spacing,
                             spacing));
    }
    return OK;
}
