#include "run/start/coordinates.h"

#include "platform/base/points.h"

#include <stdlib.h>

#define CHEBYSHEV_POINTS "Lx (1 - cos(π (i + ½) / nx)) / 2"

static Array line_along(const Grid *grid, int axis)
{
    return (Array){REAL_VALUES, DOUBLE, 1, {grid->n[axis]}};
}

/* The dataset's name, or NULL. */
static const char *coordinate_in(const Input *input, const Grid *grid, int axis)
{
    static const char *const NAMES[3][2] = {{"x", "X"}, {"y", "Y"}, {"z", "Z"}};
    const Array line = line_along(grid, axis);
    for (int i = 0; i < 2; i++)
        if (input_matches(input, NAMES[axis][i], &line, &(Array){0}) == OK)
            return NAMES[axis][i];
    return NULL;
}

/* Whether they are the grid's, times `scale`. Coordinates are often rounded, but the two kinds of
 * Chebyshev points differ by little, so walls allow only for single precision. */
static bool are_points(const Grid *grid, int axis, const double *x, double scale)
{
    const double share = axis == X && grid->has_walls ? 1e-5 : fmax(1e-4, 0.05 / grid->n[axis]);
    for (int i = 0; i < grid->n[axis]; i++) {
        const double expected = point_position(grid, axis, i) - point_position(grid, axis, 0);
        if (!(fabs(x[i] - x[0] - scale * expected) <= share * fabs(scale) * grid->length[axis]))
            return false;
    }
    return true;
}

/* Its messages go on from "the points of /x". */
static Status compare_points(const Grid *grid, int axis, const double *x, bool are_integers)
{
    const int n = grid->n[axis];
    if (are_points(grid, axis, x, 1))
        return OK;
    if (axis == X && grid->has_walls)
        return FAIL(BAD_INPUT,
                    "are not " CHEBYSHEV_POINTS ", as between walls with Lx = %g. "
                    "Interpolate the fields to those",
                    grid->length[X]);
    const double side = (x[n - 1] - x[0]) * n / (n - 1);
    if (!are_points(grid, axis, x, side / grid->length[axis]))
        return FAIL(BAD_INPUT, "are not evenly spaced, as along a periodic axis. Interpolate the "
                               "fields to even points");
    if (side < 0)
        return FAIL(BAD_INPUT, "run backward. Reverse that axis");
    if (are_integers && side == n)
        return OK; /* they only number the points */
    if (are_points(grid, axis, x, n / (n - 1.0)))
        return FAIL(BAD_INPUT, "include both ends of the box, which are one point. Leave out the "
                               "last, and give grid one less");
    return FAIL(BAD_INPUT,
                "fill a side of %.9g, but that of box is %.9g. Give that box, or scale the points",
                side, grid->length[axis]);
}

static Status check_axis(const Grid *grid, const Input *input, int axis, const char *name)
{
    const Array line = line_along(grid, axis);
    Array stored;
    TRY(input_array(input, name, &stored));
    double *x = malloc(grid->n[axis] * sizeof *x);
    Status status = x ? input_whole(input, name, &line, x) : FAIL(FAILED, "out of host memory");
    if (status == OK && compare_points(grid, axis, x, stored.kind == INTEGER_VALUES) != OK)
        status =
            FAIL(BAD_INPUT, "%s: the points of /%s %s", input_path(input), name, failure_message());
    free(x);
    return status;
}

Status check_coordinates(const Grid *grid, const Input *input)
{
    for (int axis = X; axis <= last_axis(grid); axis++) {
        const char *name = coordinate_in(input, grid, axis);
        TRY(name ? check_axis(grid, input, axis, name) : OK);
    }
    return OK;
}

void warn_of_assumed_points(const Grid *grid, const Input *input, Log log)
{
    if (grid->has_walls && !coordinate_in(input, grid, X))
        log_line(log,
                 "warning: %s has no /x, so its points across the gap are taken to be Chebyshev's, "
                 "x = " CHEBYSHEV_POINTS ". Save them as /x to have that checked",
                 input_path(input));
}
