/* Formulas as instructions on registers. */
#pragma once

#include "platform/base/common.h"

/* On a GPU a thread's registers stay within the 1 KiB of stack that it has anyway. */
enum { REGISTERS = 112, MAX_INSTRUCTIONS = 8192, MAX_CONSTANTS = 2048 };

typedef struct __attribute__((aligned(8))) {
    unsigned char opcode, to, a, b, c;
    bool is_literal; /* a constant that is written in the formula, and so is no parameter */
    short index;     /* of a constant, a variable, an input or an output; of noise, its constant */
} Instruction;

/* Some rows of a table. */
typedef struct {
    short first, count;
} Span;

/* Routines are spans of its instructions. */
typedef struct {
    int instruction_count, constant_count;
    double constants[MAX_CONSTANTS];
    Instruction instructions[MAX_INSTRUCTIONS];
} Code;
