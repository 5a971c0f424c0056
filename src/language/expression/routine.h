/* From nodes of a tree to a routine for the interpreter, and from that to a kernel's source. */
#pragma once

#include "language/expression/interpreter.h"
#include "language/expression/tree.h"

#include <stdio.h>

/* Code on its way. What is too large for it is a fault of the tree. */
typedef struct {
    Tree *tree;
    Code *code;
    /* Whether t is a variable. If not, what depends on t alone is a constant, which the caller is
     * to set for each time. */
    bool time_varies;
    int constant_nodes[MAX_CONSTANTS]; /* what each constant is */
} Assembly;

/* The place of a uniform node among the constants. */
int constant_place(Assembly *assembly, int node);

/* A routine that stores nodes[i] as output places[i]. It loads all inputs before it stores any
 * output, so the two may share memory. The nodes hold no field and no operator. */
Span assemble(Assembly *assembly, const int *nodes, const int *places, int count);

/* On the host, at one point {x, y, z, t}. The routine has no inputs and no noise. */
void routine_at(const Code *code, Span routine, const double point[4], double *outputs);

/* CUDA statements that set out[] from in[], point[] and constants[], on one line. Inputs are
 * counted among those of a set, and outputs from the first. No name of a user's is in it. */
void routine_print(const Code *code, Span routine, uint64_t inputs, int first_output, FILE *out);
