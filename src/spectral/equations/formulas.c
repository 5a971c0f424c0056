#include "spectral/equations/formulas.h"

#include "language/compiler/compile.h"
#include "language/expression/calculus.h"
#include "spectral/equations/inflow.h"
#include "spectral/equations/model.h"
#include "spectral/modes/shells.h"

static Status add_all_sides(Model *model, int sides[MAX_FIELDS], const NamedFormula **culprit)
{
    add_builtin_sides(model, ALL_TERMS, sides);
    return add_typed_sides(model, sides, culprit);
}

static Status compile_sides(Model *model, const int *sides, System *system)
{
    model_begin_system(model, system);
    return compile_stage(&model->tree, sides,
                         cfl_rate_node(&model->tree, model->physics, model->grid), system);
}

/* The spectral model is no formula: its scale is measured at each step. */
static void add_spectral_model(const Model *model, System *system)
{
    const Modes modes = modes_of(model->grid, DOUBLE, 1, 0);
    for (int row = 0; row < model->fields.count; row++) {
        const Field *field = &model->fields.at[row];
        Damping *damping = &system->equations[row].damping;
        damping->kmax = largest_wavenumber(&modes);
        if (!field->is_own && (row == 0 || !field->is_solenoidal))
            damping->eddy_share = row == 0 ? 1 : 1 / model->physics->les.prandtl;
    }
}

/* The most derivatives along x that stand between some nodes and some fields. */
static int order_across(const Tree *tree, const int *nodes, int count, uint64_t fields)
{
    short orders[tree->count];
    for (int i = 0; i < tree->count; i++) {
        const TreeNode *node = &tree->nodes[i];
        orders[i] = 0;
        for (int operand = 0; operand < 3 && node->fields & fields; operand++)
            orders[i] = MAX(orders[i], orders[node->operands[operand]]);
        if (node->kind == NODE_OPERATOR && node->fields & fields)
            orders[i] = (short)(orders[i] + operator_of(node).powers[X]);
    }
    int highest = 0;
    for (int i = 0; i < count; i++)
        highest = MAX(highest, orders[nodes[i]]);
    return highest;
}

/* A field has a condition on each wall only if it diffuses, and never more than one. */
static Status check_orders_across(const Model *model, const int *sides, const System *system)
{
    for (int row = 0; row < model->fields.count; row++) {
        const Field *field = &model->fields.at[row];
        const double diffusivity = system->equations[row].damping.diffusivity;
        const int order =
            order_across(&model->tree, sides, system->field_count, components_of(field));
        if (order > 2)
            return FAIL(BAD_INPUT,
                        "%s has %d derivatives along x, but between walls it may have 2 at most",
                        field->phrase, order);
        if (diffusivity < 0 || (diffusivity == 0 && (order == 2 || field->is_solenoidal)))
            return FAIL(BAD_INPUT,
                        "between walls %s must diffuse, to meet its conditions there: its equation "
                        "needs a positive and constant multiple of its lap",
                        field->phrase);
        if (diffusivity == 0 && has_blown_walls(model->physics) &&
            order_across(&model->tree, sides + field->first, field->count, components_of(field)) >
                0)
            return FAIL(BAD_INPUT,
                        "fluid passes the walls, so %s must diffuse, to have a condition where it "
                        "enters: its equation needs a positive and constant multiple of its lap",
                        field->phrase);
    }
    return check_nothing_enters(model, sides, system);
}

static Status build_stage(Model *model, System *system, const NamedFormula **culprit)
{
    int sides[MAX_FIELDS] = {0};
    TRY(add_all_sides(model, sides, culprit));
    TRY(compile_sides(model, sides, system));
    if (model->physics->les.model == SPECTRAL_MODEL)
        add_spectral_model(model, system);
    return system->has_walls ? check_orders_across(model, sides, system) : OK;
}

Status system_of(const Physics *physics, const Grid *grid, System *system)
{
    Model model;
    TRY(model_open(&model, physics, grid, IN_EQUATION));
    return model_close(&model, build_stage(&model, system, &(const NamedFormula *){NULL}));
}

Status system_of_terms(const Physics *physics, const Grid *grid, unsigned kinds, System *system)
{
    Model model;
    int sides[MAX_FIELDS] = {0};
    TRY(model_open(&model, physics, grid, IN_EQUATION));
    add_builtin_sides(&model, kinds, sides);
    return model_close(&model, compile_sides(&model, sides, system));
}

static Status build_side(Model *model, unsigned kinds, int component, System *system)
{
    int sides[MAX_FIELDS] = {0};
    add_builtin_sides(model, kinds, sides);
    if (kinds & OTHER_TERM)
        TRY(add_typed_sides(model, sides, &(const NamedFormula *){NULL}));
    model_begin_system(model, system);
    return compile_modes(&model->tree, sides + component, 1, system);
}

Status system_of_side(const Physics *physics, const Grid *grid, unsigned kinds, int component,
                      System *system)
{
    Model model;
    TRY(model_open(&model, physics, grid, IN_EQUATION));
    return model_close(&model, build_side(&model, kinds, component, system));
}

static Status build_pressure(Model *model, System *system)
{
    Tree *tree = &model->tree;
    int sides[MAX_FIELDS] = {0};
    TRY(add_all_sides(model, sides, &(const NamedFormula *){NULL}));
    int pressure = ZERO;
    for (int axis = X; axis < tree->dimensions; axis++) {
        Operator balance = derivative_operator(axis);
        balance.has_exponent = true;
        balance.exponent = tree_number(tree, -1);
        pressure = tree_apply(tree, OP_MINUS, pressure, tree_operate(tree, balance, sides[axis]));
    }
    model_begin_system(model, system);
    return compile_modes(tree, &pressure, 1, system);
}

Status system_of_pressure(const Physics *physics, const Grid *grid, System *system)
{
    Model model;
    TRY(model_open(&model, physics, grid, IN_EQUATION));
    return model_close(&model, build_pressure(&model, system));
}

static void add_work(const Model *model, int row, const BuiltinTerm *term, const int *sides,
                     Works *works)
{
    const Field *field = &model->fields.at[row];
    TermWork *work = &works->at[works->count];
    *work = (TermWork){.equation = row, .is_about_mean = !field->is_solenoidal};
    for (int i = 0; i < field->count; i++)
        work->sides[i] = sides[i];
    works->terms[works->count++] = term;
}

/* Between walls any work takes a pass, so a term that has come to -0 has none. */
static bool has_work(Model *model, const BuiltinTerm *term, const Tensor *value)
{
    const bool has_walls = model->grid->has_walls;
    bool has = false;
    for (int axis = X; axis <= Z; axis++)
        has |=
            (has_walls ? tree_times(&model->tree, ONE, value->at[axis]) : value->at[axis]) != ZERO;
    return has && term->work && !(has_walls && term->work == BUOYANCY_WORK);
}

/* The terms that do work on the velocity also push the stream, and a held bulk velocity takes that
 * from the pressure gradient. */
static void add_push(Model *model, Works *works)
{
    int push = ZERO;
    for (int i = 0; i < works->count && works->at[i].equation == 0; i++)
        push = tree_plus(&model->tree, push, works->at[i].sides[Y]);
    if (push == ZERO)
        return;
    works->at[works->count] = (TermWork){.sides = {push}, .is_push = true};
    works->terms[works->count++] = NULL;
}

static Status build_works(Model *model, Works *works)
{
    const Physics *physics = model->physics;
    int typed[MAX_FIELDS] = {0};
    unsigned has_typed = 0;
    TRY(add_typed_sides(model, typed, &(const NamedFormula *){NULL}));
    for (int i = 0; i < MAX_FIELDS && *physics->equations[i].name; i++)
        has_typed |= components_named(physics, physics->equations[i].name);
    works->count = 0;
    for (int row = 0; row < model->fields.count; row++) {
        const Field *field = &model->fields.at[row];
        Tensor values[BUILTIN_TERM_COUNT];
        builtin_terms(&model->tree, physics, model->grid, field, values);
        for (int i = 0; i < BUILTIN_TERM_COUNT; i++)
            if (has_work(model, &BUILTIN_TERMS[i], &values[i]))
                add_work(model, row, &BUILTIN_TERMS[i], values[i].at, works);
        if (has_typed & components_of(field))
            add_work(model, row, NULL, typed + field->first, works);
    }
    if (physics->walls.holds_bulk_velocity)
        add_push(model, works);
    model_begin_system(model, &works->system);
    return compile_works(&model->tree, works->at, works->count, &works->system);
}

Status works_of(const Physics *physics, const Grid *grid, Works *works)
{
    Model model;
    TRY(model_open(&model, physics, grid, IN_EQUATION));
    return model_close(&model, build_works(&model, works));
}

static Status check_definitions(const Physics *physics, const Grid *grid,
                                const NamedFormula **culprit)
{
    Model model;
    Status status = OK;
    TRY(model_open(&model, physics, grid, IN_DEFINITION));
    for (int i = 0; i < MAX_DEFINITIONS && *physics->definitions[i].name && status == OK; i++)
        status = parse_definition(&model.parsing, i, &(Tensor){0});
    *culprit = model.parsing.culprit;
    return model_close(&model, status == OK ? OK : place_mistake(&model.parsing));
}

/* A definition that is right by itself may be wrong for the formula that uses it. */
static Status name_definition(const Model *model, Status status)
{
    const NamedFormula *definition = model->parsing.culprit;
    return status != OK && definition
               ? FAIL(status, "in definitions.%s, %s", definition->name, failure_message())
               : status;
}

static Status compile_alone(const Physics *physics, const Grid *grid, const NamedFormula *equation,
                            System *system)
{
    Model model;
    int sides[MAX_FIELDS] = {0};
    TRY(model_open(&model, physics, grid, IN_EQUATION));
    const Status status = model_parse(&model, equation->text, equation->name, sides);
    return model_close(&model, status == OK ? compile_sides(&model, sides, system) : status);
}

Status equations_check(const Physics *physics, const Grid *grid, const NamedFormula **culprit)
{
    Model model;
    Works works;
    TRY(check_definitions(physics, grid, culprit));
    TRY(model_open(&model, physics, grid, IN_EQUATION));
    const Status status =
        model_close(&model, name_definition(&model, build_stage(&model, &works.system, culprit)));
    if (status == OK)
        return works_of(physics, grid, &works);
    /* The compiler sees only the whole. */
    for (int i = 0; i < MAX_FIELDS && *physics->equations[i].name && !*culprit; i++)
        if (compile_alone(physics, grid, &physics->equations[i], &works.system) != OK)
            *culprit = &physics->equations[i];
    return status;
}

static Status find_drivers(Model *model, Expression **drivers, int *count)
{
    enum { IS_USED = 1, IS_PART_OF_FIELDS = 2, IS_PART_OF_COORDINATES = 4 };
    Tree *tree = &model->tree;
    int sides[MAX_FIELDS] = {0};
    unsigned char marks[MAX_NODES] = {0};
    TRY(add_typed_sides(model, sides, &(const NamedFormula *){NULL}));
    for (int i = 0; i < MAX_FIELDS; i++)
        marks[sides[i]] = IS_USED | IS_PART_OF_FIELDS;
    for (int node = tree->count - 1; node >= 0; node--) {
        const TreeNode *own = &tree->nodes[node];
        for (int i = 0; i < 3 && marks[node]; i++)
            marks[own->operands[i]] |=
                IS_USED | (own->traits & HAS_FIELDS        ? IS_PART_OF_FIELDS
                           : own->traits & HAS_COORDINATES ? IS_PART_OF_COORDINATES
                                                           : 0);
        const bool is_largest = marks[node] & IS_PART_OF_FIELDS ||
                                (marks[node] & IS_PART_OF_COORDINATES && is_uniform(tree, node));
        if (!is_largest || (own->traits & (HAS_TIME | HAS_FIELDS)) != HAS_TIME ||
            own->kind == NODE_VARIABLE)
            continue;
        if (*count == MAX_DRIVERS)
            return FAIL(BAD_INPUT, "the equations have more than %d functions of t", MAX_DRIVERS);
        TRY(expression_of_node(tree, node, "xyzt", &drivers[*count]));
        ++*count;
    }
    return OK;
}

Status equations_drivers(const Physics *physics, const Grid *grid, Expression *drivers[MAX_DRIVERS],
                         int *count)
{
    Model model;
    *count = 0;
    TRY(model_open(&model, physics, grid, IN_EQUATION));
    return model_close(&model, find_drivers(&model, drivers, count));
}

static Status node_of(Model *model, Formula formula, int *node)
{
    int nodes[MAX_FIELDS] = {0};
    TRY(name_definition(model, model_parse(model, formula.text, formula.key, nodes)));
    *node = nodes[formula.key ? formula.component : 0];
    return OK;
}

typedef Status (*Compilation)(Tree *, const int *, int, System *);

static Status compile_formulas(const Physics *physics, const Grid *grid, const Formula *formulas,
                               int count, Compilation compilation, System *system)
{
    Model model;
    int nodes[count + 1];
    Status status = OK;
    TRY(model_open(&model, physics, grid, count > 0 ? formulas->use : IN_QUANTITY));
    for (int i = 0; i < count && status == OK; i++)
        status = node_of(&model, formulas[i], &nodes[i]);
    model_begin_system(&model, system);
    /* A start's component may read another before their vector is made solenoidal. */
    if (model.use == IN_START)
        system->equation_count = 0;
    return model_close(&model,
                       status == OK ? compilation(&model.tree, nodes, count, system) : status);
}

Status formulas_at_points(const Physics *physics, const Grid *grid, const Formula *formulas,
                          int count, System *system)
{
    return compile_formulas(physics, grid, formulas, count, compile_points, system);
}

Status formulas_as_modes(const Physics *physics, const Grid *grid, const Formula *formulas,
                         int count, System *system)
{
    return compile_formulas(physics, grid, formulas, count, compile_modes, system);
}

Status formula_check(const Physics *physics, const Grid *grid, Formula formula, unsigned *reads)
{
    Model model;
    int node = ZERO;
    TRY(model_open(&model, physics, grid, formula.use));
    const Status status = node_of(&model, formula, &node);
    if (reads)
        *reads = model.tree.nodes[node].fields & (((uint64_t)1 << field_count(physics)) - 1);
    TRY(model_close(&model, status));
    System system;
    return formulas_at_points(physics, grid, &formula, 1, &system);
}

Status formula_expression(const Physics *physics, const Grid *grid, Formula formula,
                          Expression **expression)
{
    Model model;
    int node = ZERO;
    *expression = NULL;
    TRY(model_open(&model, physics, grid, formula.use));
    Status status = node_of(&model, formula, &node);
    if (status == OK && !(model.tree.nodes[node].traits & (HAS_FIELDS | HAS_TIME)))
        status = expression_of_node(&model.tree, node, "xyz", expression);
    return model_close(&model, status);
}
