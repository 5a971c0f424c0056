/* The sides are evaluated on each wall, with NaN for all that is unknown or varies along it. */
#include "spectral/equations/inflow.h"

#include "language/expression/calculus.h"

#include <stdlib.h>

/* A node on a wall, and its slopes in one component and in that component's d/dx. */
typedef struct {
    double value, slopes[2];
} OnWall;

typedef struct {
    const Model *model;
    unsigned undiffused;
    int wall, component;
} Probe;

static bool is_held_at_zero(const Probe *probe, const TreeNode *node, bool is_gradient)
{
    if (node->kind != NODE_FIELD || probe->undiffused >> node->index & 1)
        return false;
    const Physics *physics = probe->model->physics;
    const WallCondition *condition = &physics->on_walls[node->index][probe->wall];
    return is_homogeneous(condition) && condition->is_gradient == is_gradient &&
           !(node->index == X && physics->walls.are_blown_by_caller);
}

static double product(double a, double b)
{
    return operate_on_unknowns(OP_TIMES, a, b, 0);
}

static OnWall differentiated(const Probe *probe, const TreeNode *node, OnWall of)
{
    const int *powers = operator_of(node).powers;
    const double along = powers[Y] + powers[Z] > 0 ? NAN : 1;
    if (powers[X] == 0)
        return (OnWall){isnan(of.value) ? NAN : 0,
                        {product(along, of.slopes[0]), product(along, of.slopes[1])}};
    const TreeNode *operand = &probe->model->tree.nodes[node->operands[0]];
    return (OnWall){powers[X] == 1 && is_held_at_zero(probe, operand, true) ? 0 : NAN,
                    {node->fields >> probe->component & 1 ? NAN : 0, product(along, of.slopes[0])}};
}

static OnWall operated(int opcode, OnWall a, OnWall b, OnWall c)
{
    if (opcode == OP_CHOICE && !isnan(a.value))
        return a.value != 0 ? b : c;
    OnWall own = {.value = operate_on_unknowns(opcode, a.value, b.value, c.value)};
    for (int i = 0; i < 2; i++)
        if (opcode == OP_PLUS || opcode == OP_MINUS)
            own.slopes[i] = operate_on_unknowns(opcode, a.slopes[i], b.slopes[i], 0);
        else if (opcode == OP_TIMES || opcode == OP_CHAIN)
            own.slopes[i] = product(a.slopes[i], b.value) + product(a.value, b.slopes[i]);
        else if (opcode == OP_OVER)
            own.slopes[i] = operate_on_unknowns(
                opcode, a.slopes[i] - product(own.value, b.slopes[i]), b.value, 0);
        else if ((opcode != OP_CHOICE && a.slopes[i] != 0) || b.slopes[i] != 0 || c.slopes[i] != 0)
            own.slopes[i] = NAN;
    return own;
}

static void evaluate(const Probe *probe, OnWall *all)
{
    const Tree *tree = &probe->model->tree;
    for (int i = 0; i < tree->count; i++) {
        const TreeNode *node = &tree->nodes[i];
        const int *of = node->operands;
        all[i] = (OnWall){.value = node->traits ? NAN : node->value};
        if (node->kind == NODE_VARIABLE && node->index == X)
            all[i].value = probe->wall * probe->model->grid->length[X];
        else if (node->kind == NODE_FIELD)
            all[i] = (OnWall){is_held_at_zero(probe, node, false) ? 0 : NAN,
                              {node->index == probe->component, 0}};
        else if (node->kind == NODE_OPERATOR)
            all[i] = differentiated(probe, node, all[of[0]]);
        else if (node->kind == NODE_OPERATION && node->traits)
            all[i] = operated(node->index, all[of[0]], all[of[1]], all[of[2]]);
    }
}

/* Returns a component that may enter, or -1. One does if its d/dx comes back to its own rate,
 * directly or through those of others, as in a wave. By itself it may leave. */
static int entering(Probe probe, const int *sides, OnWall *all)
{
    unsigned moves[MAX_FIELDS] = {0};
    for (int from = 0; from < MAX_FIELDS; from++) {
        if (!(probe.undiffused >> from & 1))
            continue;
        probe.component = from;
        evaluate(&probe, all);
        for (int to = 0; to < MAX_FIELDS; to++) {
            const double speed = -all[sides[to]].slopes[1];
            const bool leaves = to == from && (probe.wall == LOWER ? speed < 0 : speed > 0);
            moves[from] |= (unsigned)(speed != 0 && !leaves) << to;
        }
    }
    for (int through = 0; through < MAX_FIELDS; through++)
        for (int from = 0; from < MAX_FIELDS; from++)
            moves[from] |= moves[from] >> through & 1 ? moves[through] : 0;
    for (int i = 0; i < MAX_FIELDS; i++)
        if (moves[i] >> i & 1)
            return i;
    return -1;
}

Status check_nothing_enters(const Model *model, const int *sides, const System *system)
{
    unsigned undiffused = 0;
    for (int row = 0; row < model->fields.count; row++)
        if (system->equations[row].damping.diffusivity == 0)
            undiffused |= components_of(&model->fields.at[row]);
    OnWall *all = calloc(model->tree.count, sizeof *all);
    Status status = all ? OK : FAIL(FAILED, "out of host memory for a formula");
    for (int wall = LOWER; wall <= UPPER && status == OK; wall++) {
        const int component = entering((Probe){model, undiffused, wall, 0}, sides, all);
        if (component >= 0)
            status = FAIL(BAD_INPUT,
                          "a derivative along x may carry %s in through the %s wall, so it must "
                          "diffuse, to have a condition there: its equation needs a positive and "
                          "constant multiple of its lap. Or give that term a factor that vanishes "
                          "on the wall",
                          field_name(model->physics, component), wall == LOWER ? "lower" : "upper");
    }
    free(all);
    return status;
}
