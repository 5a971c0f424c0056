#include "run/start/formulas.h"

#include "platform/base/ranks.h"
#include "run/start/formula_fit.h"
#include "run/start/state.h"
#include "run/start/summary.h"

Status add_formula_fields(const Start *start, unsigned given)
{
    const FieldFormulas formulas = start_formulas(start->settings);
    const Physics *physics = formulas.physics;
    const unsigned wanted = components_from_formulas(start->settings, given);
    if (formulas.components & ~wanted)
        log_line(start->log, "note: the start has %s, so initial.fields is ignored there",
                 list_fields(physics, formulas.components & ~wanted).text);
    ProjectionLoss removed[MAX_FIELDS] = {{0}};
    for (unsigned pending = wanted; pending;) {
        const unsigned ready = formulas_ready(&formulas, pending);
        pending &= ~ready;
        TRY(flow_read_state(start->flow, source_of_formulas(&formulas, ready), removed));
        TRY(agree(start->flow->comm, formulas_check_fit(&formulas, ready)));
        TRY(project_state(start, ready & ~whole_vectors(physics, pending), removed));
    }
    TRY(say_removed(start, wanted, removed, false));
    formulas_say_fit(&formulas, wanted, start->log);
    return OK;
}
