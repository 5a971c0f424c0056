#include "formats/lattice.h"

#include "base/files.h"
#include "base/points.h"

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

/* NaN if there is none. */
static double number_in(const Input *input, FilePath name)
{
    double value = NAN;
    input_number(input, name.text, &value);
    return value;
}

static void take_count(double value, int least, int *count)
{
    if (value >= least && value <= MAX_SIDE)
        *count = (int)value;
}

Lattice lattice_read(const Input *input, const Grid *grid)
{
    Lattice lattice = lattice_of(grid);
    for (int axis = X; axis <= last_axis(grid); axis++) {
        take_count(number_in(input, attribute("first", axis)), 0, &lattice.first[axis]);
        take_count(number_in(input, attribute("points", axis)), 1, &lattice.count[axis]);
        take_count(round(grid->length[axis] / number_in(input, attribute("spacing", axis))), 1,
                   &lattice.grid.n[axis]);
    }
    return lattice;
}
