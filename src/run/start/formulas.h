/* Fields from formulas: `initial.fields` and `forcing.fields`. */
#pragma once

#include "language/expression/sampler.h"
#include "run/start/summary.h"

typedef struct {
    const Case *settings;
    const char *key;
    const NamedFormula *formulas;
} Formulas;

Formulas start_formulas(const Case *settings);
Formulas force_formulas(const Case *settings);

/* A bit for each field that has a formula. */
unsigned fields_with_formula(Formulas formulas);

/* Looks for values that are not finite: at all the points of a small grid, and at evenly spaced
 * ones of a large one. Reading them finds the rest. */
Status formulas_check(MPI_Comm comm, Formulas formulas);

typedef struct {
    Formulas formulas;
    const Device *device;
    int threads;
    int field; /* the one being read, if there is a sampler */
    Sampler *sampler;
    char *planes; /* on the host */
} FormulaFields;

FormulaFields formula_fields_open(const Flow *flow, Formulas formulas);
void formula_fields_close(FormulaFields *fields);
/* A FieldReader, whose context is a FormulaFields. A field without a formula is zero. */
Status read_formula_planes(void *context, int field, Slab planes, void *values);

Status start_from_formulas(const Start *start);
