#include "spectral/pipeline/unfused/routine_kernels.h"

#include "language/expression/interpreter.h"
#include "platform/base/loop.h"
#include "platform/base/points.h"
#include "platform/base/random.h"

/* Where a point lies in the grid. The last of an odd number of zipped lines is its own partner. */
POINTWISE Index point_at(const RoutineWork *work, unsigned point)
{
    const Grid *grid = &work->grid;
    const unsigned length = grid->n[last_axis(grid)];
    const unsigned place = work->is_zipped ? point / 2 : point;
    const int own = (int)(work->is_zipped ? place / length * 2 + point % 2 : place / length);
    const unsigned line = (unsigned)work->first_line + MIN(own, work->line_count - 1);
    const Index flat = {line, place % length, 0};
    const Index solid = {line / grid->n[Y], line % grid->n[Y], place % length};
    return grid->is_2d ? flat : solid;
}

POINTWISE double coordinate_at(const RoutineWork *work, int axis, unsigned point)
{
    const Index at = point_at(work, point);
    return coordinate_of(&work->grid, axis,
                         (int)(axis == X   ? at.i
                               : axis == Y ? at.j
                                           : at.k),
                         work->shift[axis]);
}

POINTWISE void load_coordinates(const RoutineWork *work, int axis, unsigned first, int count,
                                double *block)
{
    if (axis == X && point_at(work, first).i == point_at(work, first + count - 1).i)
        fill_block(block, count, coordinate_at(work, X, first));
    else
        for (int i = 0; i < count; i++)
            block[i] = coordinate_at(work, axis, first + i);
}

/* Box and Muller's normal number. */
POINTWISE double noise_at(const RoutineWork *work, double number, unsigned point)
{
    const Index at = point_at(work, point);
    const int *n = work->grid.n;
    const uint64_t key = random_key(random_key(work->noise_key, (int64_t)number),
                                    (at.i * n[Y] + at.j) * n[Z] + at.k);
    return sqrt(-2 * log(random_uniform(key))) * cos(2 * PI * random_uniform(scramble(key)));
}

POINTWISE void store_block(const RoutineWork *work, int output, unsigned first, int count,
                           const double *block)
{
    if (!work->largest) {
        Real *to = (Real *)work->outputs + output * work->field_stride + first;
        for (int i = 0; i < count; i++)
            to[i] = (Real)block[i];
        return;
    }
    double largest = 0;
    for (int i = 0; i < count; i++)
        largest = larger(largest, block[i]);
    raise_to(work->largest, largest);
}

POINTWISE void run_block(const RoutineWork *work, unsigned first, int count)
{
    double registers[REGISTERS][LANES];
    const Code *code = work->code;
    for (int place = 0; place < work->routine.count; place++) {
        const Instruction step = code->instructions[work->routine.first + place];
        double *to = registers[step.to];
        if (step.opcode == STORE_OUTPUT)
            store_block(work, step.index, first, count, registers[step.a]);
        else if (step.opcode == LOAD_INPUT)
            for (int i = 0; i < count; i++)
                to[i] = ((const Real *)work->inputs)[step.index * work->field_stride + first + i];
        else if (step.opcode == LOAD_VARIABLE)
            load_coordinates(work, step.index, first, count, to);
        else if (step.opcode == LOAD_NOISE)
            for (int i = 0; i < count; i++)
                to[i] = noise_at(work, code->constants[step.index], first + i);
        else
            interpret(step, code->constants, registers, count);
    }
}

POINTWISE void run_blocks(const RoutineWork *work, Index at, int64_t end)
{
    for (; at.k < end; at.k += LANES)
        run_block(work, (unsigned)at.k, LANES == 1 ? 1 : (int)MIN(end - at.k, LANES));
}

LINE_LOOP(run_routine, RoutineWork, run_blocks)
