/* The ways in which another program's dataset reads without an error, and yet gives wrong values.
 * The attributes are those of netCDF's conventions. Nothing here is collective. */
#pragma once

#include "io/hdf/input.h"

/* As input_read, but it unpacks by scale_factor and add_offset, and passes over further axes of one
 * point, such as a single time. */
Status foreign_read(const Input *input, const char *name, const Array *array, const Part *part);
bool same_but_for_ones(const Array *stored, const Array *array);
/* `array`, with any such axes that the dataset has. */
Array as_stored(const Input *input, const char *name, const Array *array);

/* BAD_INPUT if values were never written, or come from a file that is missing, or if
 * the axes are named in another order than x, y, z. */
Status check_stored_plainly(const Input *input, const char *name);

/* BAD_INPUT if some values were never written, or come from a file that is missing. */
Status check_stored_whole(const Input *input, const char *name);

/* Whether nothing was ever written to a dataset, so that it reads as its fill value. */
bool is_unwritten(const Input *input, const char *name);

/* The values that stand for "no value" in a dataset. Zero is never among them. */
FillValues fill_values_of(const Input *input, const char *name);

bool is_from_matlab(const Input *input, const char *name);
