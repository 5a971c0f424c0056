#include "api/c/parameters.h"

#include "api/c/steering.h"
#include "platform/base/ranks.h"

#include <string.h>

static Status use_parameters(TypedCase *typed, Simulation *simulation,
                             const Parameter set[MAX_PARAMETERS])
{
    TRY(agree(simulation->run->comm, typed_case_read(typed, set, typed->settings, &typed->other)));
    TRY(steer_numbers(simulation, typed->settings, &typed->other));
    memcpy(typed->set, set, sizeof typed->set);
    return OK;
}

/* The checkpoint before a damaged one may have had other values than were expected. */
Status parameters_resume(TypedCase *typed, Simulation *simulation)
{
    if (!*typed->set[0].name)
        return OK;
    SetParameters stored;
    changes_parameters(simulation->case_text, &stored);
    Parameter expected[MAX_PARAMETERS];
    memcpy(expected, typed->settings->flow.physics.parameters, sizeof expected);
    TRY(use_parameters(typed, simulation, stored.last));
    for (const Parameter *set = stored.last; set < stored.last + MAX_PARAMETERS && *set->name;
         set++)
        run_say(simulation->run, "note: parameters.%s stays %g, as it was set", set->name,
                set->value);
    for (int i = 0; i < MAX_PARAMETERS; i++)
        if (expected[i].value != typed->settings->flow.physics.parameters[i].value)
            return simulation_note_change(simulation, NULL);
    return OK;
}

/* Where a list has the name, or else its end. */
static int parameter_place(const Parameter *list, const char *name)
{
    int i = 0;
    while (i < MAX_PARAMETERS && *list[i].name && strcmp(list[i].name, name) != 0)
        i++;
    return i;
}

static Status check_parameter(const Parameter *known, const char *name, double value)
{
    const int place = name ? parameter_place(known, name) : MAX_PARAMETERS;
    if (place < MAX_PARAMETERS && *known[place].name)
        return isfinite(value) ? OK : FAIL(BAD_INPUT, "%s must be finite, not %g", name, value);
    set_failure_message("the case has no parameter %.100s. It has%s", name ? name : "NULL",
                        *known->name ? "" : " none");
    for (int i = 0; i < MAX_PARAMETERS && *known[i].name; i++)
        set_failure_message("%s%s %s", failure_message(), i ? "," : "", known[i].name);
    return BAD_INPUT;
}

static Status add_parameters(const Parameter *known, int count, const char *const *names,
                             const double *values, Parameter set[MAX_PARAMETERS])
{
    if (count < 0 || (count > 0 && (!names || !values)))
        return FAIL(BAD_INPUT,
                    "the count of the parameters is negative, or a list of them is NULL");
    for (int i = 0; i < count; i++) {
        TRY(check_parameter(known, names[i], values[i]));
        Parameter *parameter = &set[parameter_place(set, names[i])];
        snprintf(parameter->name, sizeof parameter->name, "%s", names[i]);
        parameter->value = values[i] + 0.0; /* never -0 */
    }
    return OK;
}

static Status check_same_parameters(MPI_Comm comm, const Parameter set[MAX_PARAMETERS])
{
    char text[MAX_PARAMETERS * 2 * ITEM_NAME_SIZE] = "";
    for (int i = 0, used = 0; i < MAX_PARAMETERS && *set[i].name; i++)
        used += snprintf(text + used, sizeof text - used, "%s %a ", set[i].name, set[i].value);
    return is_alike(comm, text) ? OK : FAIL(BAD_INPUT, "the ranks give different parameters");
}

/* One that is set for the first time no longer follows its formula, even if its value stays. */
static Status note_parameters(TypedCase *typed, Simulation *simulation, const Parameter *earlier,
                              const Parameter *values)
{
    const Parameter *set = typed->set;
    for (int i = 0; i < MAX_PARAMETERS && *set[i].name; i++) {
        const FilePath key = file_path("parameters.%s", set[i].name);
        if (!*earlier[i].name && expression_mentions(typed->settings->unused, set[i].name) &&
            strstr(typed->settings->unused, key.text))
            run_say(simulation->run, "warning: nothing in this case depends on %s", key.text);
        if (!*earlier[i].name || earlier[i].value != set[i].value)
            TRY(simulation_note_number(simulation, key.text,
                                       values[parameter_place(values, set[i].name)].value,
                                       set[i].value));
    }
    return OK;
}

Status parameters_set(TypedCase *typed, Simulation *simulation, int count, const char *const *names,
                      const double *values)
{
    Parameter earlier[MAX_PARAMETERS];
    Parameter earlier_values[MAX_PARAMETERS];
    Parameter set[MAX_PARAMETERS];
    memcpy(earlier, typed->set, sizeof earlier);
    memcpy(earlier_values, typed->settings->flow.physics.parameters, sizeof earlier_values);
    memcpy(set, earlier, sizeof set);
    TRY(agree(simulation->run->comm, add_parameters(earlier_values, count, names, values, set)));
    TRY(check_same_parameters(simulation->run->comm, set));
    TRY(use_parameters(typed, simulation, set));
    return note_parameters(typed, simulation, earlier, earlier_values);
}
