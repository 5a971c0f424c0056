#include "language/compiler/inputs.h"

#include <stdlib.h>
#include <string.h>

static int field_node(Tree *tree, int source)
{
    return tree_add(tree, (TreeNode){NODE_FIELD, .index = source});
}

static int scratch_field(Compiler *compiler, int node)
{
    int place = 0;
    while (place < compiler->scratch_count && compiler->scratch[place] != node)
        place++;
    if (place == MAX_SCRATCH)
        return TREE_FAULT(compiler->tree,
                          "the formulas have more than %d operators on products "
                          "within other products",
                          MAX_SCRATCH);
    compiler->scratch[place] = node;
    compiler->scratch_count += place == compiler->scratch_count;
    return field_node(compiler->tree, compiler->system->field_count + 1 + place);
}

/* A solenoidal field has dx(u) = -dy(v) - dz(w), so that needs no input and no column of its own.
 */
static void add_spectral(Compiler *compiler, Form *form, Monomial monomial)
{
    const System *system = compiler->system;
    const int source = compiler->tree->nodes[monomial.atom].index;
    int sides = 1;
    for (int i = 0; i < system->equation_count; i++)
        if (system->equations[i].field == source && monomial.symbol.powers[0] > 0)
            sides = system->equations[i].field_count;
    if (sides == 1)
        form_add(compiler, form, monomial);
    for (int axis = 1; axis < sides; axis++) {
        Monomial other = {monomial.symbol, field_node(compiler->tree, source + axis),
                          monomial.factor, -monomial.number};
        other.symbol.powers[0]--;
        other.symbol.powers[axis]++;
        form_add(compiler, form, other);
    }
}

static int find_input(const Compiler *compiler, Form form)
{
    for (int i = 0; i < compiler->input_count; i++)
        if (same_form(compiler->inputs[i], form))
            return i;
    return -1;
}

static int find_alone(const Compiler *compiler, Monomial monomial)
{
    monomial.factor = ONE;
    monomial.number = 1;
    return find_input(compiler, (Form){&monomial, 1});
}

/* Whether each monomial of a sum is an input by itself, so that the sum can be taken at the points.
 */
static bool is_redundant(const Compiler *compiler, Form form)
{
    bool redundant = form.count > 1;
    FOR_EACH_MONOMIAL(monomial, form)
    redundant &= find_alone(compiler, *monomial) >= 0;
    return redundant;
}

static Monomial of_input(Tree *tree, int input, Monomial scale)
{
    const int atom = tree_add(tree, (TreeNode){NODE_INPUT, .index = input});
    return (Monomial){.atom = atom, .factor = scale.factor, .number = scale.number};
}

/* A form of fields, as one of inputs. */
static void add_inputs(Compiler *compiler, Form *sum, Form spectral)
{
    Tree *tree = compiler->tree;
    if (is_redundant(compiler, spectral)) {
        FOR_EACH_MONOMIAL(monomial, spectral)
        form_add(compiler, sum, of_input(tree, find_alone(compiler, *monomial), *monomial));
    } else if (spectral.count > 0) {
        const Monomial scale = form_normalise(spectral);
        if (find_input(compiler, spectral) < 0 &&
            compiler->input_count < COUNT_OF(compiler->inputs))
            compiler->inputs[compiler->input_count++] = spectral;
        form_add(compiler, sum, of_input(tree, MAX(find_input(compiler, spectral), 0), scale));
    }
}

static bool is_spectral(const Tree *tree, const Monomial *monomial)
{
    return !is_identity(monomial->symbol) || tree->nodes[monomial->atom].kind == NODE_FIELD;
}

// NOLINTBEGIN(misc-no-recursion): MAX_TREE_DEPTH bounds it
static int lower(Compiler *compiler, int node);

static int lower_atom(Compiler *compiler, int node)
{
    Tree *tree = compiler->tree;
    const TreeNode *own = &tree->nodes[node];
    if (own->kind != NODE_OPERATION || !(own->traits & HAS_FIELDS))
        return node;
    const int first = lower(compiler, own->operands[0]);
    const int second = lower(compiler, own->operands[1]);
    return own->index == OP_CHOICE
               ? tree_choice(tree, first, second, lower(compiler, own->operands[2]))
               : tree_apply(tree, own->index, first, second);
}

static int lower(Compiler *compiler, int node)
{
    Tree *tree = compiler->tree;
    if (!(tree->nodes[node].traits & HAS_FIELDS) || tree->has_fault)
        return node;
    if (compiler->lowered[node] >= 0)
        return compiler->lowered[node];
    const Form whole = expand(compiler, node, false);
    FOR_EACH_MONOMIAL(monomial, whole)
    if (!is_spectral(tree, monomial))
        monomial->atom = lower_atom(compiler, monomial->atom);
    else if (!is_linear(tree, monomial))
        monomial->atom = scratch_field(compiler, monomial->atom);
    Form spectral = form_begin(compiler);
    FOR_EACH_MONOMIAL(monomial, whole)
    if (is_spectral(tree, monomial))
        add_spectral(compiler, &spectral, *monomial);
    Form sum = form_begin(compiler);
    add_inputs(compiler, &sum, form_end(spectral));
    FOR_EACH_MONOMIAL(monomial, whole)
    if (!is_spectral(tree, monomial))
        form_add(compiler, &sum, *monomial);
    return compiler->lowered[node] = form_node(tree, sum);
}
// NOLINTEND(misc-no-recursion)

static void lower_all(Compiler *compiler, const int *nodes, int count, int *lowered)
{
    memset(compiler->lowered, -1, sizeof compiler->lowered);
    for (int i = 0; i < count; i++)
        lowered[i] = lower(compiler, nodes[i]);
}

/* The fields as they are come first, in the state's order. */
static int compare_inputs(const void *first, const void *second)
{
    const Form *a = first;
    const Form *b = second;
    if (a->count != b->count)
        return a->count - b->count;
    const int order = memcmp(a->at, b->at, offsetof(Monomial, factor));
    return order ? order : (a->at > b->at) - (a->at < b->at);
}

static void drop_redundant_inputs(Compiler *compiler)
{
    for (int i = compiler->input_count - 1; i >= 0; i--)
        if (is_redundant(compiler, compiler->inputs[i]))
            compiler->inputs[i] = compiler->inputs[--compiler->input_count];
    qsort(compiler->inputs, compiler->input_count, sizeof(Form), compare_inputs);
}

static Monomial column_of(Monomial monomial)
{
    take_planar_part(&monomial.symbol);
    return (Monomial){monomial.symbol, monomial.atom, ONE, 1};
}

/* Derivatives along y and z are taken after the exchange, if fewer columns then travel. */
static bool split_inputs(Compiler *compiler, Trip *trip)
{
    Form columns = form_begin(compiler);
    for (int i = 0; i < trip->input_count; i++)
        FOR_EACH_MONOMIAL(monomial, compiler->inputs[i])
    form_add(compiler, &columns, column_of(*monomial));
    columns = form_end(columns);
    if (compiler->tree->dimensions == 2 || columns.count >= trip->input_count)
        return false;
    FOR_EACH_MONOMIAL(column, columns)
    {
        column->number = 1;
        trip->columns[trip->column_count++] = form_summands(compiler, (Form){column, 1}, true);
    }
    for (int i = 0; i < trip->input_count; i++) {
        Form input = form_begin(compiler);
        FOR_EACH_MONOMIAL(monomial, compiler->inputs[i])
        {
            Monomial column = column_of(*monomial);
            Monomial planar = {take_planar_part(&(Operator[]){monomial->symbol}[0]), 0,
                               monomial->factor, monomial->number};
            while (planar.atom + 1 < columns.count &&
                   !same_form((Form){&columns.at[planar.atom], 1}, (Form){&column, 1}))
                planar.atom++;
            form_add(compiler, &input, planar);
        }
        trip->inputs[i] = form_summands(compiler, input, false);
    }
    return true;
}

static bool is_plain_column(const System *system, const Trip *trip, int column)
{
    const Summand *first = &system->tables.summands[trip->columns[column].first];
    return trip->columns[column].count == 1 && is_unit_summand(first) && first->constant == 0 &&
           first->source == column && column < system->field_count;
}

static void choose_columns(Compiler *compiler, Trip *trip)
{
    trip->input_count = compiler->input_count;
    trip->has_plain_inputs = !split_inputs(compiler, trip);
    for (int i = 0; i < trip->input_count && trip->has_plain_inputs; i++) {
        Monomial plain = {.atom = i, .factor = ONE, .number = 1};
        trip->inputs[i] = form_summands(compiler, (Form){&plain, 1}, false);
        trip->columns[trip->column_count++] = form_summands(compiler, compiler->inputs[i], true);
    }
    while (trip->plain_columns < trip->column_count &&
           is_plain_column(compiler->system, trip, trip->plain_columns))
        trip->plain_columns++;
}

/* A first round finds the forms, and the second uses those that are left. */
void choose_inputs(Compiler *compiler, int *nodes, int count, Trip *trip)
{
    int unused[count + 1];
    compiler->input_count = 0;
    lower_all(compiler, nodes, count, unused);
    drop_redundant_inputs(compiler);
    lower_all(compiler, nodes, count, nodes);
    if (compiler->input_count > MAX_INPUTS)
        compiler->input_count =
            TREE_FAULT(compiler->tree, "the formulas multiply more than %d fields and derivatives",
                       MAX_INPUTS);
    choose_columns(compiler, trip);
}
