/* The products' routines run once, with NaN for all that is unknown on the wall. */
#include "solver/chebyshev/sealing.h"

#include "language/expression/interpreter.h"
#include "language/expression/tree.h"
#include "solver/chebyshev/sides.h"

/* A bit for each of some sums that vanishes. `zeros` has those sources that do, by the order of
 * their derivative along x. */
static uint64_t vanishing_sums(const System *system, const Span *sums, int count,
                               const uint64_t zeros[2])
{
    uint64_t vanishing = 0;
    for (int i = 0; i < count; i++) {
        const Summand *own = &system->tables.summands[sums[i].first];
        bool vanishes = true;
        for (int j = 0; j < sums[i].count; j++)
            vanishes &= own[j].source < MAX_INPUTS && own[j].powers[X] < 2 &&
                        zeros[own[j].powers[X]] >> own[j].source & 1;
        vanishing |= (uint64_t)vanishes << i;
    }
    return vanishing;
}

static double steady_constant(const System *system, int index)
{
    const Instruction *clock = &system->tables.code.instructions[system->clock.first];
    for (int i = 0; i < system->clock.count; i++)
        if (clock[i].opcode == STORE_OUTPUT && clock[i].index == index)
            return NAN;
    return system->tables.code.constants[index];
}

static void find_products(const System *system, Span routine, double x, uint64_t zero_inputs,
                          double *products)
{
    double registers[REGISTERS] = {0};
    for (int i = routine.first; i < routine.first + routine.count; i++) {
        const Instruction step = system->tables.code.instructions[i];
        if (step.opcode == STORE_OUTPUT)
            products[step.index] = registers[step.a];
        else if (step.opcode == LOAD_INPUT)
            registers[step.to] = zero_inputs >> step.index & 1 ? 0 : NAN;
        else if (step.opcode == LOAD_CONSTANT)
            registers[step.to] = steady_constant(system, step.index);
        else if (step.opcode == LOAD_VARIABLE)
            registers[step.to] = step.index == X ? x : NAN;
        else
            registers[step.to] = operate_on_unknowns(step.opcode, registers[step.a],
                                                     registers[step.b], registers[step.c]);
    }
}

bool flux_vanishes(const System *system, int component, WallZeros wall)
{
    const Summand *flux = listed_flux(system, component);
    if (!flux)
        return true;
    const Trip *trip = last_trip(system);
    const uint64_t columns = vanishing_sums(system, trip->columns, trip->column_count,
                                            (uint64_t[]){wall.zeros[0], wall.zeros[1]});
    const uint64_t inputs =
        vanishing_sums(system, trip->inputs, trip->input_count, (uint64_t[]){columns, 0});
    double products[MAX_PRODUCTS] = {0};
    for (int i = 0; i < trip->group_count; i++)
        find_products(system, trip->groups[i].routine, wall.x, inputs, products);
    const Span term = trip->terms[flux->source];
    bool vanishes = true;
    for (int i = term.first; i < term.first + term.count; i++)
        vanishes &= products[system->tables.summands[i].source] == 0;
    return vanishes;
}
