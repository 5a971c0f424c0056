/* Numbers as people type them, and as YAML readers take them. */
#pragma once

#include "language/expression/scope.h"
#include "platform/base/digits.h"
#include "platform/base/status.h"

#include <stdio.h>

/* Puts a formula on one line, with hyphens for typeset minus signs. One that is too long stays so.
 */
void formula_tidy(const char *text, char line[MAX_FORMULA_LENGTH + 2]);

/* A formula of the parameters, such as 0.5, 3pi/2 or 1/Re. If it fails, the message says why. */
Status number_evaluate(const char *text, const Parameter *parameters, double *value);
/* Likewise. It also takes a whole number that is written as 64.0 or 1e6. */
Status whole_evaluate(const char *text, const Parameter *parameters, int64_t *value);
/* The same without parameters. */
bool quotient_parse(const char *text, double *value);
bool whole_parse(const char *text, int64_t *value);

/* These print few digits, but enough to read back the same bits. */
void number_print(double value, FILE *out);
void length_print(double value, FILE *out);
void list_print(const double *values, int count, void (*print)(double, FILE *), FILE *out);
