#include "solver/statistics/derived.h"

#include "solver/statistics/derived_kernels.h"

static Derivation derivation_of(const Flow *flow)
{
    return (Derivation){.modes = flow->modes, .state = flow->state, .rate = flow->rate};
}

Status derive_gradient(Flow *flow, int field)
{
    Derivation derivation = derivation_of(flow);
    derivation.field = field;
    return make_gradient(flow->device, flow->settings.precision, modes_extent(&flow->modes),
                         &derivation);
}

Status derive_vorticity(Flow *flow)
{
    const Derivation derivation = derivation_of(flow);
    return make_vorticity(flow->device, flow->settings.precision, modes_extent(&flow->modes),
                          &derivation);
}
