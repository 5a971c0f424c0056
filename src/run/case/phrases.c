#include "run/case/phrases.h"

#include <stdio.h>

Phrase name_run(const Case *settings)
{
    const int *n = settings->flow.grid.n;
    static const char *const PROBLEMS[] = {[PROBLEM_FLOW] = "flow",
                                           [PROBLEM_ROUNDTRIP] = "round trip",
                                           [PROBLEM_EQUATIONS] = "system of equations"};
    const char *problem = PROBLEMS[settings->problem];
    Phrase name;
    if (settings->flow.grid.is_2d)
        snprintf(name.text, sizeof name.text, "%d×%d %s", n[X], n[Y], problem);
    else if (n[X] == n[Y] && n[Y] == n[Z])
        snprintf(name.text, sizeof name.text, "%d³ %s", n[X], problem);
    else
        snprintf(name.text, sizeof name.text, "%d×%d×%d %s", n[X], n[Y], n[Z], problem);
    return name;
}

Phrase name_size(double bytes)
{
    const double gib = bytes / GIB;
    const int decimals = gib > 0 ? 2 - (int)floor(log10(gib)) : 0;
    Phrase name;
    snprintf(name.text, sizeof name.text, "%.*f GiB", MAX(decimals, 0), gib);
    return name;
}

void note_names(Log log, const Case *settings)
{
    const Physics *physics = &settings->flow.physics;
    if (*settings->unused)
        log_line(log, "note: this case makes no use of %s", settings->unused);
    for (int i = 0; i < MAX_PARAMETERS && *physics->parameters[i].name; i++)
        if (is_simulation(settings) && field_named(physics, physics->parameters[i].name) >= 0)
            log_line(log, "note: in formulas, parameters.%s hides the field of that name",
                     physics->parameters[i].name);
}
