/* What the step needs to know of any system's terms, found from the system itself. */
#pragma once

#include "language/compiler/system.h"
#include "spectral/modes/modes.h"

/* The highest frequency of the linear terms that are not integrated exactly, among some of the
 * lowest and the highest modes. Waves that are damped faster than they turn do not count, and nor
 * do terms that vary in time. */
double linear_frequency(const System *system, const Modes *modes);

/* Whether any of an equation's terms is no derivative, and so may change its field's mean. */
bool changes_mean(const System *system, const Equation *equation);

/* Of a component, or of what a system makes of some. */
typedef struct {
    double value;  /* a typical one: its root mean square, with the sign of its mean */
    double slope;  /* likewise for its gradient */
    double errors; /* its rounding error, over the precision's epsilon */
} Magnitude;

/* The rounding errors of each component's right-hand side, likewise. Terms that cancel keep theirs.
 */
void rounding_of_sides(const System *system, const Modes *modes, const Magnitude *components,
                       double *errors);
