/* The numbers and the functions that every formula has. */
#pragma once

#include "platform/base/common.h"

#include <muParserDLL.h>

/* Replaces muParser's own, which differ between its versions. */
void define_vocabulary(muParserHandle_t parser);
bool is_function(const char *name);

/* The bytes of the name that `text` starts with, or 0. */
size_t name_length(const char *text);
/* Likewise for a number, such as 1e-3, pi or 2pi. */
size_t number_length(const char *text, double *value);
