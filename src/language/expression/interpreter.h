/* Runs instructions on registers that each hold a block of points. A value has the same bits
 * whichever points are evaluated with it. */
#pragma once

#include "language/expression/code.h"
#include "language/expression/operations.h"

#ifdef __CUDACC__
enum { LANES = 1 };
#else
enum { LANES = 128 };
#endif

/* One of the operations, at `count` points. `to` is none of the operands. */
POINTWISE void operate_on_block(int opcode, const double *first, const double *second,
                                const double *third, int count, double *__restrict__ to)
{
#define OPERATE_IF(name, spelling, syntax, value, ...)                                             \
    case name:                                                                                     \
        for (int i = 0; i < count; i++) {                                                          \
            const double a = first[i], b = second[i], c = third[i];                                \
            to[i] = ((void)b, (void)c, (value));                                                   \
        }                                                                                          \
        break;
    switch (opcode) {
        EACH_OPERATION(OPERATE_IF)
    default:
        break;
    }
}

POINTWISE void fill_block(double *block, int count, double value)
{
    for (int i = 0; i < count; i++)
        block[i] = value;
}

/* An operation or a constant. The other loads, and the stores, are the caller's. */
POINTWISE void interpret(Instruction step, const double *constants, double (*registers)[LANES],
                         int count)
{
    if (step.opcode == LOAD_CONSTANT)
        fill_block(registers[step.to], count, constants[step.index]);
    else
        operate_on_block(step.opcode, registers[step.a], registers[step.b], registers[step.c],
                         count, registers[step.to]);
}
