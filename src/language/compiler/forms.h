/* What the compiler's parts share: formulas as linear forms, and the system on its way. */
#pragma once

#include "language/compiler/system.h"
#include "language/expression/calculus.h"
#include "language/expression/routine.h"

/* number × factor × an operator on an atom. The factor is a uniform node. The atom is ONE, a field
 * or a nonlinear node; in later steps, the place of a column, a product or a term. */
typedef struct {
    Operator symbol;
    int atom, factor;
    double number;
} Monomial;

/* A sum of them. */
typedef struct {
    Monomial *at;
    int count;
} Form;

#define FOR_EACH_MONOMIAL(monomial, form)                                                          \
    for (Monomial * (monomial) = (form).at; (monomial) < (form).at + (form).count; (monomial)++)

enum { MAX_MONOMIALS = 1 << 16, MAX_FORM_SIZE = 1024, MAX_SCRATCH = 32 };

/* What is too large is a fault of the tree. */
typedef struct {
    Tree *tree;
    System *system;
    Assembly assembly;
    int visits; /* of nodes, while expanding them */

    /* The nodes that earlier trips must give, in the order of their sources. */
    int scratch_count;
    int scratch[MAX_SCRATCH];

    /* Of the present trip. */
    int input_count;
    Form inputs[2 * MAX_INPUTS];
    int lowered[MAX_NODES];

    int monomial_count;
    Monomial monomials[MAX_MONOMIALS];
} Compiler;

/* Only the newest form may grow. Like monomials are added up. */
Form form_begin(Compiler *compiler);
void form_add(Compiler *compiler, Form *form, Monomial monomial);
/* Drops the zeros, and sorts the rest by operator, then by atom. */
Form form_end(Form form);
Form form_of(Compiler *compiler, Monomial monomial);
bool same_form(Form a, Form b);

/* A node as a form, through its sums, scalings and operators. Unless `is_deep`, an operator on
 * anything nonlinear keeps that whole, as its atom. */
Form expand(Compiler *compiler, int node, bool is_deep);
/* The way back. */
int form_node(Tree *tree, Form form);

/* Divides a form by what its monomials have in common, and returns that, with no atom. */
Monomial form_normalise(Form form);

static inline bool is_linear(const Tree *tree, const Monomial *monomial)
{
    return monomial->atom == ONE || tree->nodes[monomial->atom].kind == NODE_FIELD;
}

/* The part of an operator that the y passes can apply, which it loses: kz's powers, and one of ky.
 */
Operator take_planar_part(Operator *whole);

/* Its source is the atom itself or, if `of_fields`, that of the field that the atom is. */
Summand summand_of(Compiler *compiler, Monomial monomial, bool of_fields);
/* Adds a form to the system's table. */
Span form_summands(Compiler *compiler, Form form, bool of_fields);
