#include "run/start/force.h"

#include "io/directory/directory.h"
#include "platform/base/ranks.h"
#include "run/start/coordinates.h"
#include "run/start/fields.h"
#include "run/start/formula_fit.h"

static Status name_key(Status status)
{
    return status == OK ? OK : FAIL(status, "forcing.path: %s", failure_message());
}

/* Close the input even if this fails. */
static Status open_force(MPI_Comm comm, const Case *settings, Input **input, int64_t *fingerprint)
{
    TRY(name_key(agree(comm, input_open(settings->forcing.path, input))));
    return name_key(check_fields_in_file(comm, settings, *input, 0, fingerprint));
}

Status force_check(MPI_Comm comm, const Case *settings)
{
    if (settings->flow.forcing.kind != FILE_FORCE)
        return OK;
    Input *input = NULL;
    int64_t fingerprint = 0;
    const Status status = open_force(comm, settings, &input, &fingerprint);
    input_close(input);
    TRY(status);
    Directory directory;
    return directory_check(comm, settings->output.directory, FLOW_RESULTS, true,
                           settings->forcing.path, &directory);
}

Status force_check_fits(MPI_Comm comm, const Case *settings)
{
    if (settings->flow.forcing.kind != FILE_FORCE)
        return OK;
    Input *input = NULL;
    Status status = input_open(settings->forcing.path, &input);
    if (status == OK)
        status = check_coordinates(&settings->flow.grid, input);
    input_close(input);
    return name_key(agree(comm, status));
}

Status force_renew_modulation(const Start *start)
{
    Prescribed *force = &start->flow->force.prescribed;
    if (!is_prescribed(&start->settings->flow.forcing))
        return OK;
    expression_destroy(force->modulation);
    force->modulation = NULL;
    return agree(start->flow->comm,
                 modulation_expression(start->settings, "xyzt", &force->modulation));
}

static Status set_force(const Start *start, FieldSource source, ProjectionLoss removed[MAX_FIELDS])
{
    const Case *settings = start->settings;
    const Physics *physics = &settings->flow.physics;
    Expression *formula = NULL;
    const Status status =
        agree(start->flow->comm, modulation_expression(settings, "xyzt", &formula));
    if (status != OK) {
        expression_destroy(formula);
        return status;
    }
    TRY(flow_set_force(start->flow, source, formula, removed));

    log_line(start->log, "the force acts on %s, from %s", list_fields(physics, source.fields).text,
             *settings->forcing.path ? settings->forcing.path : "formulas");
    return say_removed(start, source.fields, removed, true);
}

static Status force_from_formulas(const Start *start)
{
    const FieldFormulas formulas = force_formulas(start->settings);
    TRY(set_force(start, source_of_formulas(&formulas, ~0U), (ProjectionLoss[MAX_FIELDS]){{0}}));
    formulas_say_fit(&formulas, formulas.components, start->log);
    return OK;
}

static Status force_from_file(const Start *start, Input **input)
{
    Flow *flow = start->flow;
    int64_t fingerprint = 0;
    TRY(open_force(flow->comm, start->settings, input, &fingerprint));
    if (flow->force.fingerprint != 0 && flow->force.fingerprint != fingerprint)
        return FAIL(BAD_INPUT,
                    "forcing.path: %s has changed since the run began. Put the old file back, or "
                    "branch into another output.directory with initial.kind=checkpoint",
                    input_path(*input));
    flow->force.fingerprint = fingerprint;
    ProjectionLoss removed[MAX_FIELDS] = {{0}};
    const FieldSource source = {fields_in_file(*input, &flow->settings.physics), read_file_planes,
                                &(FileFields){flow, *input}};
    TRY(set_force(start, source, removed));
    const NameList ignored = review_file(start, *input, removed);
    if (*ignored.text)
        log_line(start->log, "ignored in the force's file: %s", ignored.text);
    return OK;
}

Status start_force(const Start *start)
{
    const Forcing *forcing = &start->settings->flow.forcing;
    if (forcing->kind != FILE_FORCE)
        return is_prescribed(forcing) ? force_from_formulas(start) : OK;
    Input *input = NULL;
    const Status status = force_from_file(start, &input);
    input_close(input);
    return status;
}
