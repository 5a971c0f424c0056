/* How well a grid holds a formula. The grid's own points cannot show what they alias, so this looks
 * at the formula's spectrum on far finer lines through the box. Nothing here is collective. */
#pragma once

#include "run/start/formulas.h"

/* Refuses a formula that would be misread, mostly aliased, or wholly cut away. */
Status formulas_check_fit(Formulas formulas);

/* States any lesser loss, and any jump at the box's edge. */
void formulas_say_fit(Formulas formulas, Log log);
