#include "solver/flow/evaluate.h"

#include "platform/base/ranks.h"

Status flow_prepare_formulas(Flow *flow, const System *formulas)
{
    pipeline_set_time(flow->pipeline, flow->now.time);
    return formulas->reads_pressure ? flow->basis->pressure(flow) : OK;
}

Status flow_each_value(Flow *flow, const System *formulas, PlaneLoop loop)
{
    TRY(flow_prepare_formulas(flow, formulas));
    loop.formulas = formulas;
    loop.from = flow->state;
    loop.pressure = flow->rate;
    return pipeline_each_plane(flow->pipeline, &loop);
}

Status flow_evaluate(Flow *flow, const System *formulas, void *fields)
{
    Evaluation work = {formulas, flow->state, flow->rate, fields, false};
    TRY(flow_prepare_formulas(flow, formulas));
    if (formulas->reads_pressure && fields == flow->rate) {
        void *aside = flow_field(flow, flow->rate, 1);
        TRY(device_copy(flow->device, aside, flow->rate, flow_field_bytes(flow)));
        work.pressure = aside;
    }
    return pipeline_evaluate(flow->pipeline, &work);
}

Status flow_terms(Flow *flow, unsigned kinds)
{
    System terms;
    TRY(agree(flow->comm,
              system_of_terms(&flow->settings.physics, &flow->settings.grid, kinds, &terms)));
    return flow_evaluate(flow, &terms, flow->rate);
}

Status flow_advection(Flow *flow)
{
    return flow_terms(flow, ADVECTION | LORENTZ_FORCE);
}
