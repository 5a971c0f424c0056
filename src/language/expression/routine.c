#include "language/expression/routine.h"

#include <stdlib.h>

typedef struct {
    Assembly *assembly;
    Tree *tree;
    struct {
        int uses;  /* that are still to come */
        int place; /* its register, plus 1, while it has one */
    } * nodes;
    bool is_taken[REGISTERS];
} Allocation;

int constant_place(Assembly *assembly, int node)
{
    Code *code = assembly->code;
    for (int i = 0; i < code->constant_count; i++)
        if (assembly->constant_nodes[i] == node)
            return i;
    if (code->constant_count == MAX_CONSTANTS)
        return TREE_FAULT(assembly->tree, "the formulas have more than %d constants",
                          MAX_CONSTANTS);
    assembly->constant_nodes[code->constant_count] = node;
    code->constants[code->constant_count] = assembly->tree->nodes[node].value;
    return code->constant_count++;
}

static bool is_constant(const Allocation *work, int node)
{
    return work->assembly->time_varies ? !work->tree->nodes[node].traits
                                       : is_uniform(work->tree, node);
}

static int operand_count(const Allocation *work, int node)
{
    const TreeNode *own = &work->tree->nodes[node];
    if (own->kind != NODE_OPERATION || is_constant(work, node))
        return 0;
    return own->index == OP_CHOICE ? 3 : OPERATIONS[own->index].syntax == OF_ONE ? 1 : 2;
}

static void append(Allocation *work, Instruction step)
{
    Code *code = work->assembly->code;
    if (code->instruction_count == MAX_INSTRUCTIONS)
        TREE_FAULT(work->tree, "the formulas take more than %d operations", MAX_INSTRUCTIONS);
    else
        code->instructions[code->instruction_count++] = step;
}

static int take_register(Allocation *work)
{
    for (int i = 0; i < REGISTERS; i++)
        if (!work->is_taken[i]) {
            work->is_taken[i] = true;
            return i;
        }
    return TREE_FAULT(work->tree, "the formulas need more than %d values at once", REGISTERS);
}

/* A constant is loaded again for each use. */
static void release(Allocation *work, int node)
{
    if (work->nodes[node].place > 0 && (--work->nodes[node].uses == 0 || is_constant(work, node))) {
        work->is_taken[work->nodes[node].place - 1] = false;
        work->nodes[node].place = 0;
    }
}

static Instruction load_of(Allocation *work, int node)
{
    const TreeNode *own = &work->tree->nodes[node];
    if (is_constant(work, node))
        return (Instruction){LOAD_CONSTANT,
                             .is_literal = own->kind == NODE_NUMBER && isfinite(own->value),
                             .index = constant_place(work->assembly, node)};
    if (own->kind == NODE_NOISE)
        return (Instruction){LOAD_NOISE, .index = constant_place(work->assembly, own->operands[0])};
    return (Instruction){own->kind == NODE_INPUT ? LOAD_INPUT : LOAD_VARIABLE, .index = own->index};
}

/* Returns its register. The deepest operand goes first, so that a long chain takes few. */
static int evaluate(Allocation *work,
                    int node) // NOLINT(misc-no-recursion): MAX_TREE_DEPTH bounds it
{
    if (work->nodes[node].place > 0 || work->tree->has_fault)
        return MAX(work->nodes[node].place - 1, 0);
    const TreeNode *nodes = work->tree->nodes;
    const int *operands = nodes[node].operands;
    const int count = operand_count(work, node);
    int deepest = 0;
    for (int i = 1; i < count; i++)
        deepest = nodes[operands[i]].depth > nodes[operands[deepest]].depth ? i : deepest;
    for (int i = 0; i < count; i++)
        if (!is_constant(work, operands[(deepest + i) % count]))
            evaluate(work, operands[(deepest + i) % count]);
    Instruction step =
        count == 0 ? load_of(work, node) : (Instruction){.opcode = nodes[node].index};
    if (count > 0) {
        step.a = evaluate(work, operands[0]);
        step.b = count > 1 ? evaluate(work, operands[1]) : step.a;
        step.c = count > 2 ? evaluate(work, operands[2]) : step.a;
    }
    step.to = take_register(work);
    append(work, step);
    for (int i = 0; i < count; i++)
        release(work, operands[i]);
    work->nodes[node].place = step.to + 1;
    return step.to;
}

Span assemble(Assembly *assembly, const int *nodes, const int *places, int count)
{
    Tree *tree = assembly->tree;
    const int first = assembly->code->instruction_count;
    Allocation work = {assembly, tree, .nodes = calloc(tree->count, sizeof *work.nodes)};
    if (!work.nodes)
        return (Span){.count = TREE_FAULT(tree, "out of host memory for a formula")};
    for (int i = 0; i < count; i++)
        work.nodes[nodes[i]].uses++;
    for (int node = tree->count - 1; node >= 0; node--)
        for (int i = 0; work.nodes[node].uses > 0 && i < operand_count(&work, node); i++)
            work.nodes[tree->nodes[node].operands[i]].uses++;
    for (int node = 0; node < tree->count; node++)
        if (work.nodes[node].uses > 0 && tree->nodes[node].kind == NODE_INPUT)
            evaluate(&work, node);
    for (int i = 0; i < count; i++) {
        append(&work,
               (Instruction){STORE_OUTPUT, .a = evaluate(&work, nodes[i]), .index = places[i]});
        release(&work, nodes[i]);
    }
    free(work.nodes);
    return (Span){first, assembly->code->instruction_count - first};
}

void routine_at(const Code *code, Span routine, const double point[4], double *outputs)
{
    double values[REGISTERS] = {0};
    for (int i = routine.first; i < routine.first + routine.count; i++) {
        const Instruction step = code->instructions[i];
        if (step.opcode == STORE_OUTPUT)
            outputs[step.index] = values[step.a];
        else if (step.opcode > OPERATION_COUNT)
            values[step.to] = (step.opcode == LOAD_CONSTANT ? code->constants : point)[step.index];
        else
            operate_on_block(step.opcode, &values[step.a], &values[step.b], &values[step.c], 1,
                             &values[step.to]);
    }
}

/* What depends on no field stays in double, as it does in the interpreter. */
void routine_print(const Code *code, Span routine, uint64_t inputs, int first_output, FILE *out)
{
    int names[REGISTERS] = {0};
    bool is_real[REGISTERS] = {0};
    for (int i = 0; i < routine.count; i++) {
        const Instruction step = code->instructions[routine.first + i];
        if (step.opcode == STORE_OUTPUT) {
            fprintf(out, "out[%d] = v%d; ", step.index - first_output, names[step.a]);
            continue;
        }
        is_real[step.to] = step.opcode > OPERATION_COUNT
                               ? step.opcode == LOAD_INPUT
                               : is_real[step.a] || is_real[step.b] || is_real[step.c];
        fprintf(out, "const auto v%d = ", names[step.to] = i);
        if (step.opcode == LOAD_INPUT)
            fprintf(out, "in[%d]; ",
                    __builtin_popcountll(inputs & (((uint64_t)1 << step.index) - 1)));
        else if (step.is_literal)
            fprintf(out, "%a; ", code->constants[step.index]);
        else if (step.opcode > OPERATION_COUNT)
            fprintf(out, "%s[%d]; ", step.opcode == LOAD_CONSTANT ? "constants" : "point",
                    step.index);
        else
            fprintf(out, "operate<%d, %s>(v%d, v%d, v%d); ", step.opcode,
                    is_real[step.to] ? "Real" : "double", names[step.a], names[step.b],
                    names[step.c]);
    }
}
