#include "api/c/typed_case.h"

#include "platform/base/digits.h"
#include "platform/base/ranks.h"
#include "run/case/numbers.h"
#include "run/simulation/survey.h"

#include <string.h>

static Status put_parameter(const Parameter *parameter, Document *document, Given *all)
{
    const double value = parameter->value;
    TRY(document_of_text(file_path("%.*g", exact_digits(value), value).text, document));
    Entry entry = {key_named("parameters"), document_root(document), ""};
    memcpy(entry.item, parameter->name, sizeof parameter->name);
    return given_put(all, &entry);
}

static Status read_with(const TypedCase *typed, const Parameter *set, Case *settings)
{
    Given all;
    Document values[MAX_PARAMETERS] = {0};
    Status status = sweep_given(typed->sweep, typed->run, &all);
    for (int i = 0; i < MAX_PARAMETERS && *set[i].name && status == OK; i++)
        status = put_parameter(&set[i], &values[i], &all);
    if (status == OK)
        status = given_to_case(&all, sweep_file(typed->sweep), settings);
    for (int i = 0; i < MAX_PARAMETERS && *set[i].name; i++)
        document_release(&values[i]);
    return status;
}

/* A path stays too, since the caller may have changed its working directory. */
Status typed_case_read(const TypedCase *typed, const Parameter *set, const Case *present,
                       Case *settings)
{
    TRY(read_with(typed, set, settings));
    for (const Key *key = keys; key < keys + key_count; key++)
        if (typed->is_kept[key - keys] || key->type == &input_path_type ||
            key->type == &output_path_type)
            memcpy((char *)settings + key->offset, (const char *)present + key->offset, key->size);
    for (int i = 0; i < MAX_PARTICLE_FAMILIES; i++)
        memcpy(settings->particles[i].path, present->particles[i].path, FAMILY_PATH_SIZE);
    memcpy(settings->defaulted, present->defaulted, sizeof settings->defaulted);
    return OK;
}

/* A case that gives a third value is another case, which the run then refuses. One that gives a
 * formula is judged by the parameters in that. */
static bool began_with(const TypedCase *typed, const SetParameters *stored, int number)
{
    const Key *key = key_named("parameters");
    const char *name = stored->last[number].name;
    Given all;
    const Entry *entry =
        sweep_given(typed->sweep, typed->run, &all) == OK ? given_rival(&all, key, name) : NULL;
    double value = 0;
    return entry && (!quotient_parse(node_text(entry->value), &value) ||
                     value == stored->first[number] || value == stored->last[number].value);
}

Status typed_case_follow(TypedCase *typed, Run *run)
{
    Case *settings = typed->settings;
    Case *stored = &typed->other;
    PreviousLaunches before;
    glance_at_directory(run, &before);
    int count = 0;
    for (int i = 0; i < MAX_PARAMETERS && *before.parameters.last[i].name; i++)
        if (began_with(typed, &before.parameters, i))
            typed->set[count++] = before.parameters.last[i];
    TRY(agree(run->comm, typed_case_read(typed, typed->set, settings, stored)));
    *settings = *stored;
    flow_keep_defaults(run, stored);
    for (const Key *key = keys; key < keys + key_count; key++)
        typed->is_kept[key - keys] =
            stored->defaulted[key - keys] &&
            memcmp((char *)settings + key->offset, (char *)stored + key->offset, key->size) != 0;
    *settings = *stored;
    if (before.has_checkpoint || count == 0)
        return OK;
    run->stored = stored;
    memset(typed->set, 0, sizeof typed->set);
    return agree(run->comm, typed_case_read(typed, typed->set, stored, settings));
}
