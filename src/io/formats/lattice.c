#include "io/formats/lattice.h"

#include "platform/base/files.h"
#include "platform/base/points.h"

#include <math.h>
#include <string.h>

Lattice lattice_of(const Grid *grid)
{
    return (Lattice){.grid = *grid, .count = {grid->n[X], grid->n[Y], grid->n[Z]}};
}

Array lattice_array(const Lattice *lattice, Precision precision)
{
    Grid block = lattice->grid;
    memcpy(block.n, lattice->count, sizeof block.n);
    return array_on_grid(&block, REAL_VALUES, precision);
}

double lattice_coordinate(const Lattice *lattice, int axis, int point)
{
    return point_position(&lattice->grid, axis, lattice->first[axis] + point);
}

double lattice_spacing(const Lattice *lattice, int axis)
{
    return lattice->grid.length[axis] / lattice->grid.n[axis];
}

static FilePath attribute(const char *name, int axis)
{
    return file_path("%s_%c", name, 'x' + axis);
}

Status lattice_write(Output *output, const Lattice *lattice)
{
    const Grid *grid = &lattice->grid;
    for (int axis = X; axis <= last_axis(grid); axis++) {
        TRY(output_number(output, attribute("first", axis).text, lattice->first[axis]));
        TRY(output_number(output, attribute("points", axis).text, lattice->count[axis]));
        TRY(axis == X && grid->has_walls ? output_number(output, "wall_distance", grid->length[X])
                                         : output_number(output, attribute("spacing", axis).text,
                                                         lattice_spacing(lattice, axis)));
    }
    return OK;
}

Status lattice_read(const Input *input, const Grid *grid, Lattice *lattice)
{
    *lattice = lattice_of(grid);
    for (int axis = X; axis <= last_axis(grid); axis++) {
        double first = 0;
        double points = 0;
        double spacing = lattice_spacing(lattice, axis);
        TRY(input_required(input, attribute("first", axis).text, &first));
        TRY(input_required(input, attribute("points", axis).text, &points));
        if (axis != X || !grid->has_walls)
            TRY(input_required(input, attribute("spacing", axis).text, &spacing));
        const double n = round(grid->length[axis] / spacing);
        if (!(first >= 0 && points >= 1 && first + points <= n && n <= MAX_SIDE))
            return FAIL(BAD_INPUT, "%s is damaged: its points are out of range", input_path(input));
        lattice->first[axis] = (int)first;
        lattice->count[axis] = (int)points;
        lattice->grid.n[axis] = (int)n;
    }
    return OK;
}
