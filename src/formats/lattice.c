#include "formats/lattice.h"

#include "base/files.h"

Lattice lattice_of(const Grid *grid)
{
    Lattice lattice = {.axes = last_axis(grid) + 1};
    for (int axis = X; axis <= Z; axis++) {
        lattice.count[axis] = grid->n[axis];
        lattice.spacing[axis] = grid->length[axis] / grid->n[axis];
    }
    return lattice;
}

Array lattice_array(const Lattice *lattice, Precision precision)
{
    Array array = {.kind = REAL_VALUES, .precision = precision, .axes = lattice->axes};
    for (int axis = X; axis < lattice->axes; axis++)
        array.n[axis] = lattice->count[axis];
    return array;
}

static FilePath attribute(const char *name, int axis)
{
    return file_path("%s_%c", name, 'x' + axis);
}

Status lattice_write(Output *output, const Lattice *lattice)
{
    for (int axis = X; axis < lattice->axes; axis++) {
        TRY(output_number(output, attribute("first", axis).text, lattice->first[axis]));
        TRY(output_number(output, attribute("points", axis).text, lattice->count[axis]));
        TRY(output_number(output, attribute("spacing", axis).text, lattice->spacing[axis]));
    }
    return OK;
}

static void read_count(const Input *input, FilePath name, int *count)
{
    double value = 0;
    if (input_number(input, name.text, &value) && value >= 0 && value <= MAX_SIDE)
        *count = (int)value;
}

void lattice_read(const Input *input, Lattice *lattice)
{
    for (int axis = X; axis < lattice->axes; axis++) {
        read_count(input, attribute("first", axis), &lattice->first[axis]);
        read_count(input, attribute("points", axis), &lattice->count[axis]);
        input_number(input, attribute("spacing", axis).text, &lattice->spacing[axis]);
    }
}
