/* Numbers as people type them, and as YAML readers take them. */
#pragma once

#include "platform/base/common.h"
#include "platform/base/digits.h"

#include <stdio.h>

/* A number of a case: also 1/1600, 2pi, 2*pi, 2π, -pi and 3pi/2. */
bool quotient_parse(const char *text, double *value);
/* Also takes a whole number that is written as 64.0 or 1e6. */
bool whole_parse(const char *text, int64_t *value);

/* These print few digits, but enough to read back the same bits. */
void number_print(double value, FILE *out);
void length_print(double value, FILE *out);
void list_print(const double *values, int count, void (*print)(double, FILE *), FILE *out);
