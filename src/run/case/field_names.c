/* A flow's fields, by the names that a user gives them. */
#include "run/case/case.h"

void describe_fields(const Physics *physics, const char *name)
{
    set_failure_message("this %s%s has no field %s, only", physics->is_2d ? "two-dimensional " : "",
                        physics->lacks_velocity ? "case" : "flow", name);
    for (int field = 0; field < field_count(physics); field++)
        set_failure_message("%s%s %s", failure_message(), field > 0 ? "," : "",
                            field_name(physics, field));
}
