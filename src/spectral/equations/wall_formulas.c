#include "spectral/equations/wall_formulas.h"

#include "platform/base/points.h"

#include <stdio.h>

WallName wall_name(const Physics *physics, int component, int wall)
{
    WallName name;
    snprintf(name.text, sizeof name.text, "walls.%s.%s, on the %s wall",
             physics->on_walls[component][wall].is_gradient ? "gradients" : "values",
             field_name(physics, component), wall == LOWER ? "lower" : "upper");
    return name;
}

Status wall_expression(const Physics *physics, int component, int wall, Expression **created)
{
    const char *text = physics->on_walls[component][wall].formula;
    Scope scope = {physics->is_2d ? "yt" : "yzt", physics->parameters,
                   .definitions = physics->definitions};
    if (expression_create(text, scope, created) != OK)
        return FAIL(BAD_INPUT, "%s, %s", wall_name(physics, component, wall).text,
                    failure_message());
    expression_destroy(*created);
    scope.variables = "xyzt";
    return expression_create(text, scope, created);
}

WallPoints whole_wall(const Grid *grid, double *values)
{
    return (WallPoints){{grid->is_2d ? 1 : grid->n[Y], grid->n[last_axis(grid)]}, .values = values};
}

void summarize_wall(WallPoints *points)
{
    const int count = points->sides[0] * points->sides[1];
    double sum = 0;
    points->size = 0;
    for (int i = 0; i < count; i++) {
        sum += points->values[i];
        points->size = MAX(points->size, fabs(points->values[i]));
    }
    points->mean = sum / count;
    points->size = isfinite(sum) ? points->size : NAN;
}

WallPoints evaluate_on_wall(Expression *formula, const Grid *grid, double time, double *values)
{
    const int last = last_axis(grid);
    WallPoints points = whole_wall(grid, values);
    points.sides[0] = expression_varies(formula, Y) ? points.sides[0] : 1;
    points.sides[1] = expression_varies(formula, last) ? points.sides[1] : 1;
    for (int j = 0; j < points.sides[0]; j++, values += points.sides[1]) {
        for (int k = 0; k < points.sides[1]; k++)
            values[k] = coordinate_of(grid, last, k, 0);
        expression_along(formula, (double[]){0, coordinate_of(grid, Y, j, 0), 0, time}, last,
                         points.sides[1], values);
    }
    summarize_wall(&points);
    return points;
}

Status check_net_inflow(const double means[WALL_COUNT], double size, Precision precision,
                        double time)
{
    if (fabs(means[LOWER] - means[UPPER]) <= fmax(1e-8, 8 * precision_epsilon(precision)) * size)
        return OK;
    return FAIL(BAD_INPUT,
                "there is a net inflow or outflow through the walls at t = %g: the mean of u over "
                "the grid's points is "
                "%.12g on the lower one and %.12g on the upper one. The fluid is incompressible, "
                "so the two must be equal",
                time, means[LOWER], means[UPPER]);
}
