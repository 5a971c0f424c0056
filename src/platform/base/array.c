#include "platform/base/array.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

Array array_on_grid(const Grid *grid, ValueKind kind, Precision precision)
{
    const int *n = grid->n;
    return (Array){kind, precision, last_axis(grid) + 1, {n[X], n[Y], grid->is_2d ? 0 : n[Z]}};
}

Part whole_array(const Array *array, void *values)
{
    return (Part){.values = values, .count = array->axes > 0 ? array->n[0] : 1};
}

int64_t array_values(const Array *array)
{
    int64_t count = 1;
    for (int axis = 0; axis < array->axes; axis++)
        count *= array->n[axis];
    return count;
}

size_t value_bytes(const Array *array)
{
    return (array->kind == COMPLEX_VALUES ? complex_bytes : real_bytes)(array->precision);
}

bool same_shape(const Array *a, const Array *b)
{
    return a->axes == b->axes && memcmp(a->n, b->n, a->axes * sizeof *a->n) == 0;
}

ShapeText shape_text(const Array *array)
{
    ShapeText shape = {"one value"};
    size_t used = 0;
    for (int axis = 0; axis < array->axes; axis++)
        used += snprintf(shape.text + used, sizeof shape.text - used, "%s%" PRId64,
                         axis > 0 ? " x " : "", array->n[axis]);
    return shape;
}
