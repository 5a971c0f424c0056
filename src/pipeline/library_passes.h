/* What the files of the library path share. passes.h describes the passes. */
#pragma once

#include "pipeline/library.h"

Status library_x_inverse(void *self, const void *fields, int field_count);
Status library_y_inverse(void *self, const Rows *rows, int planes, int field_count);
Status library_z_products(void *self, int planes, double *cfl_rate);
Status library_y_forward(void *self, const Rows *rows, int planes);
Status library_x_forward(void *self, const Update *update);

static inline char *element_at(const Library *library, const void *values, int64_t offset)
{
    return (char *)values + offset * complex_bytes(library->setup->precision);
}
