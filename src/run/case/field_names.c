/* A flow's fields, by the names that a user gives them. */
#include "run/case/case.h"

#include <string.h>

void describe_fields(const Physics *physics, const char *name)
{
    set_failure_message("this %sflow has no field %s, only",
                        physics->is_2d ? "two-dimensional " : "", name);
    for (int field = 0; field < field_count(physics); field++)
        set_failure_message("%s%s %s", failure_message(), field > 0 ? "," : "",
                            field_name(physics, field));
}

const char *formula_of(const NamedFormula *formulas, const Physics *physics, int field)
{
    for (int i = 0; i < MAX_FIELDS; i++)
        if (strcmp(formulas[i].name, field_name(physics, field)) == 0)
            return formulas[i].text;
    return NULL;
}
