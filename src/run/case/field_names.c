/* A flow's fields, by the names that a user gives them. */
#include "run/case/case.h"

#include <string.h>

void describe_fields(const Physics *physics, const char *name)
{
    set_failure_message("this %s%s has no field %s, only", physics->is_2d ? "two-dimensional " : "",
                        physics->lacks_velocity ? "case" : "flow", name);
    for (int field = 0; field < field_count(physics); field++)
        set_failure_message("%s%s %s", failure_message(), field > 0 ? "," : "",
                            field_name(physics, field));
}

bool is_defined(const Physics *physics, const char *name)
{
    const char *end = strrchr(name, '_');
    const size_t stem =
        end && end[1] && !end[1 + strspn(end + 1, "xyz")] ? (size_t)(end - name) : 0;
    for (int i = 0; i < MAX_DEFINITIONS && *physics->definitions[i].name; i++) {
        const char *defined = physics->definitions[i].name;
        if (strcmp(defined, name) == 0 ||
            (strlen(defined) == stem && strncmp(defined, name, stem) == 0))
            return true;
    }
    return false;
}
