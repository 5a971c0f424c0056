#include "solver/shared.h"

void describe_choices(const Flow *flow, Log log, Report *report)
{
    const char *exchange = case_word("exchange", pipeline_exchange(flow->pipeline));
    const char *pipeline = case_word("pipeline", pipeline_path(flow->pipeline));
    const int *n = flow->settings.grid.n;
    const FilePath sides = flow->settings.grid.is_2d ? file_path("%d x %d", n[X], n[Y])
                                                     : file_path("%d x %d x %d", n[X], n[Y], n[Z]);
    log_line(log, "flow: %s in %s precision, exchange: %s, pipeline: %s", sides.text,
             case_word("precision", flow->settings.precision), exchange, pipeline);
    if (pipeline_slow_reason(flow->pipeline))
        log_line(
            log,
            "note: this runs on cuFFT's plans, at about a third of the speed: the fused path %s",
            pipeline_slow_reason(flow->pipeline));
    report_text(report, "exchange", exchange);
    report_text(report, "pipeline", pipeline);
}

Status fail_as_not_finite(const Flow *flow)
{
    return FAIL(FAILED,
                "the flow is not finite at t = %g, after a step with the CFL number %.3g. "
                "Lower time.step or time.cfl.",
                flow->now.time, flow->now.last_cfl);
}

Status visit_group(const Flow *flow, const FieldGroup *group, Visitor visitor, void *context)
{
    const Visit visit = {
        .from = group->modes, .from_count = group->count, .visitor = visitor, .context = context};
    return pipeline_visit(flow->pipeline, &visit);
}

ModesOnDevice modes_on_device(const Flow *flow, const Modes *modes, void *fields)
{
    return (ModesOnDevice){flow->device, flow->settings.precision, modes, fields};
}

void list_state(const Flow *flow, CheckpointContents *contents)
{
    const Physics *physics = &flow->settings.physics;
    for (int field = 0; field < field_count(physics); field++)
        contents_add_modes(contents, modes_name(physics, field).text,
                           modes_on_device(flow, &flow->modes, flow->state), field);
}
