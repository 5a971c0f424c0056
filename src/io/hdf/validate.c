/* Whether a dataset is fit to compute with. */
#include "io/hdf/foreign.h"
#include "platform/base/ranks.h"

#include <float.h>
#include <inttypes.h>

Status input_validate_scan(MPI_Comm comm, const Input *input, const char *name, const Array *array,
                           Scan *scan)
{
    const Array shape = as_stored(input, name, array);
    TRY(agree(comm, input_matches(input, name, &shape, &scan->array)));
    TRY(agree(comm, rank_of(comm) == 0 ? check_stored_plainly(input, name) : OK));
    TRY(input_scan_for(comm, input, name, fill_values_of(input, name), scan));
    const char *path = input_path(input);
    if (scan->not_finite > 0)
        return FAIL(BAD_INPUT, "%s: /%s holds %" PRId64 " value%s not finite (NaN or infinity)",
                    path, name, scan->not_finite,
                    scan->not_finite == 1 ? " that is" : "s that are");
    if (scan->filled > 0)
        return FAIL(BAD_INPUT,
                    "%s: /%s holds the fill value %g, which marks a missing value (_FillValue, "
                    "missing_value or HDF5's own), at %" PRId64 " of its points",
                    path, name, scan->fill_value, scan->filled);
    if (scan->has_checksum && !scan->checksum_matches)
        return FAIL(BAD_INPUT,
                    "%s: /%s does not match its checksum: it is damaged, or was edited (then "
                    "delete its attribute `checksum`)",
                    path, name);
    if (array->precision == SINGLE && MAX(-scan->least, scan->most) > FLT_MAX)
        return FAIL(BAD_INPUT, "%s: /%s holds values that are not finite in single precision", path,
                    name);
    return OK;
}

Status input_validate(MPI_Comm comm, const Input *input, const char *name, const Array *array)
{
    Scan scan;
    return input_validate_scan(comm, input, name, array, &scan);
}
