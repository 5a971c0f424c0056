/* The libraries are guests in their caller's process, and every call into them passes this gate.
 * Within it a thread is alone, reads and writes numbers as C does, and has the default
 * floating-point environment: no traps, and rounding to the nearest. It may enter again. */
#pragma once

#include "platform/base/device.h"

#include <fenv.h>
#include <locale.h>

/* What the caller had, and gets back. */
typedef struct {
    locale_t locale;
    fenv_t floating_point;
} Gate;

/* If `device` is a GPU, it becomes this thread's current one, and stays so. Takes NULL. */
Gate gate_enter(const Device *device);
void gate_leave(const Gate *gate);
/* Calls the caller's function as if from outside, but keeps other threads out. */
int gate_call_back(const Gate *gate, int (*function)(void *context), void *context);

/* Declares `gate`, and holds it until the block ends. */
#define GATE(device)                                                                               \
    __attribute__((cleanup(gate_leave), unused)) const Gate gate = gate_enter(device)
