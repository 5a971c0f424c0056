#include "spectral/equations/linearisation.h"

#include "language/compiler/compile.h"
#include "language/expression/calculus.h"
#include "spectral/equations/model.h"

#include <string.h>

typedef struct {
    Model model;
    int count; /* of the state's components */
    /* The explicit terms, and the others. For the adjoint between walls, the fluxes across the gap
     * follow the rest of the first, as their weights do. */
    int sides[MAX_FIELDS], damped[MAX_FIELDS];
} Split;

int weight_copies(const Grid *grid)
{
    return grid->has_walls ? 2 : 1;
}

static int field_node(Tree *tree, int component)
{
    return field_tensor(tree, component, SCALAR_FIELD).at[0];
}

static int coefficient_node(Tree *tree, int name, double value)
{
    return tree_add(tree, (TreeNode){NODE_PARAMETER, name, .value = value});
}

static Status add_sides(Model *model, int sides[MAX_FIELDS])
{
    add_builtin_sides(model, ALL_TERMS, sides);
    return add_typed_sides(model, sides, &(const NamedFormula *){NULL});
}

/* Leaves the system with the state's equations and so many copies of them, ready to be compiled. */
static Status split_sides(Split *split, int copies, bool parts_fluxes, System *system)
{
    Model *model = &split->model;
    const int count = split->count = field_count(model->physics);
    if (count * (1 + copies) > MAX_FIELDS)
        return FAIL(BAD_INPUT, "the fields and their derivatives have %d components, and %d fit",
                    count * (1 + copies), MAX_FIELDS);
    for (int i = count; i < count * (1 + copies); i++)
        field_node(&model->tree, i);
    TRY(add_sides(model, split->sides));
    model_begin_system(model, system);
    TRY(split_stage(&model->tree, split->sides, split->damped,
                    parts_fluxes ? split->sides + count : NULL, system));
    system->tables.code.constant_count = 0;
    for (int i = 0; i < copies * model->fields.count; i++) {
        Equation *copy = &system->equations[system->equation_count++];
        *copy = system->equations[i];
        copy->field += count;
    }
    system->field_count += copies * count;
    return OK;
}

static Status build_tangents(Split *split, int tangents, System *system)
{
    Model *model = &split->model;
    Tree *tree = &model->tree;
    TRY(split_sides(split, tangents, false, system));
    for (int first = split->count; first < system->field_count; first += split->count) {
        Seed seeds[MAX_FIELDS];
        for (int i = 0; i < split->count; i++) {
            seeds[i] = (Seed){field_node(tree, i), field_node(tree, first + i)};
            split->sides[first + i] = split->sides[i];
        }
        tree_tangent(tree, seeds, split->count, split->sides + first, split->count);
    }
    return compile_stage(tree, split->sides, cfl_rate_node(tree, model->physics, model->grid),
                         system);
}

Status system_with_tangents(const Physics *physics, const Grid *grid, int tangents, System *system)
{
    Split split = {0};
    TRY(model_open(&split.model, physics, grid, IN_EQUATION));
    return model_close(&split.model, build_tangents(&split, tangents, system));
}

static Status split_for_adjoint(Split *split, System *system)
{
    const Grid *grid = split->model.grid;
    TRY(split_sides(split, weight_copies(grid), grid->has_walls, system));
    system->equation_count -= split->model.fields.count;
    for (int i = 0; i < system->equation_count; i++)
        system->equations[i].field += split->count;
    return OK;
}

static Status build_adjoint(Split *split, System *system)
{
    Tree *tree = &split->model.tree;
    int weights[MAX_FIELDS];
    int sides[MAX_FIELDS] = {0};
    TRY(split_for_adjoint(split, system));
    const int count = system->field_count - split->count;
    for (int i = 0; i < count; i++)
        weights[i] = field_node(tree, split->count + i);
    tree_transpose(tree, split->sides, weights, count, sides + split->count);
    if (!tree->has_walls)
        return compile_stage(tree, sides, ZERO, system);
    /* Here the weights are not free of divergence, which the compiler takes an equation's to be. */
    system->equation_count = 1;
    system->equations->field = VELOCITY_FIELD;
    return compile_modes(tree, sides + split->count, split->count, system);
}

Status system_of_adjoint(const Physics *physics, const Grid *grid, System *system)
{
    Split split = {0};
    TRY(model_open(&split.model, physics, grid, IN_EQUATION));
    return model_close(&split.model, build_adjoint(&split, system));
}

double *coefficient_named(Coefficients *all, int name)
{
    int place = 0;
    while (place < all->count && all->names[place] != name)
        place++;
    if (place == all->count)
        all->values[all->count++] = 0;
    all->names[place] = name;
    return &all->values[place];
}

Status coefficients_of(const Physics *physics, const Grid *grid, Coefficients *coefficients)
{
    Model model;
    TRY(model_open(&model, physics, grid, IN_EQUATION));
    const Status status = add_sides(&model, (int[MAX_FIELDS]){0});
    coefficients->count = 0;
    for (const TreeNode *node = model.tree.nodes; node < model.tree.nodes + model.tree.count;
         node++)
        if (node->kind == NODE_PARAMETER)
            *coefficient_named(coefficients, node->index) = node->value;
    return model_close(&model, status);
}

/* Replaces the sides by their slopes. `known` nodes were in the tree before any was taken. */
static const char *differentiate(Split *split, const Coefficients *slopes, int known)
{
    Tree *tree = &split->model.tree;
    Seed seeds[MAX_COEFFICIENTS];
    int count = 0;
    for (int i = 0; i < slopes->count; i++) {
        if (slopes->values[i] == 0)
            continue;
        seeds[count] = (Seed){coefficient_node(tree, slopes->names[i], 0),
                              tree_number(tree, slopes->values[i])};
        if (seeds[count++].leaf >= known)
            return "it takes a number of physics to 0, which removes that term";
    }
    return tree_tangent(tree, seeds, count, split->sides,
                        split->count * weight_copies(split->model.grid)) &&
                   tree_tangent(tree, seeds, count, split->damped, split->count)
               ? NULL
               : "it is in the exponent of fraclap, or the width of gaussian";
}

/* The slopes of the damped terms are damped terms themselves. */
static Status add_parameter(Split *split, int parameter, Sensitivities *found)
{
    Model *model = &split->model;
    Works *works = &found->works;
    System changes;
    int taken[MAX_FIELDS];
    model_begin_system(model, &changes);
    TRY(split_stage(&model->tree, split->damped, taken, NULL, &changes));
    for (int row = 0; row < model->fields.count; row++)
        if (changes.has_walls && changes.equations[row].damping.diffusivity != 0 &&
            works->system.equations[row].damping.diffusivity == 0) {
            found->faults[parameter] = "it gives a field diffusion, and with that a wall condition";
            return OK;
        }
    for (int row = 0; row < works->system.equation_count; row++) {
        const Equation *equation = &works->system.equations[row];
        const int first = equation->field - split->count;
        if (MAX(works->count, found->damping_count) == MAX_WORKS)
            return FAIL(BAD_INPUT, "the parameters are in more than %d terms", MAX_WORKS);
        TermWork work = {.equation = row};
        memcpy(work.sides, split->sides + first, equation->field_count * sizeof(int));
        if (work.sides[X] != ZERO || work.sides[Y] != ZERO || work.sides[Z] != ZERO) {
            found->work_parameters[works->count] = parameter;
            works->at[works->count++] = work;
        }
        if (first >= split->count || taken[first] == ZERO)
            continue;
        found->dampings[found->damping_count].parameter = parameter;
        found->dampings[found->damping_count].equation = row;
        found->dampings[found->damping_count++].change = changes.equations[row].damping;
    }
    return OK;
}

static Status build_sensitivities(Split *split, const Coefficients *values,
                                  const Coefficients *slopes, Sensitivities *found)
{
    Tree *tree = &split->model.tree;
    Works *works = &found->works;
    /* A coefficient's node keeps the value that it is first given. */
    for (int i = 0; i < values->count; i++)
        coefficient_node(tree, values->names[i], values->values[i]);
    TRY(split_for_adjoint(split, &works->system));
    const int known = tree->count;
    int sides[2][MAX_FIELDS];
    memcpy(sides[0], split->sides, sizeof sides[0]);
    memcpy(sides[1], split->damped, sizeof sides[1]);
    for (int parameter = 0; parameter < MAX_PARAMETERS; parameter++) {
        if (slopes[parameter].count == 0)
            continue;
        memcpy(split->sides, sides[0], sizeof sides[0]);
        memcpy(split->damped, sides[1], sizeof sides[1]);
        found->faults[parameter] = differentiate(split, &slopes[parameter], known);
        if (!found->faults[parameter])
            TRY(add_parameter(split, parameter, found));
    }
    return compile_works(tree, works->at, works->count, &works->system);
}

Status sensitivities_of(const Physics *physics, const Grid *grid, const Coefficients *values,
                        const Coefficients slopes[MAX_PARAMETERS], Sensitivities *found)
{
    Split split = {0};
    memset(found->faults, 0, sizeof found->faults);
    found->works.count = found->damping_count = 0;
    TRY(model_open(&split.model, physics, grid, IN_EQUATION));
    return model_close(&split.model, build_sensitivities(&split, values, slopes, found));
}
