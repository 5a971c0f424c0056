/* What a run says of the fields that it has read. */
#pragma once

#include "run/start/context.h"
#include "solver/flow/start.h"

/* Names with commas between them. A long list ends in "...". */
typedef struct {
    char text[1024];
} NameList;

void list_name(NameList *list, const char *name);
/* The fields whose bit is set. */
NameList list_fields(const Physics *physics, unsigned fields);

/* The components that `initial.fields` gives a start that has the `given` ones. */
unsigned components_from_formulas(const Case *settings, unsigned given);

/* `given` has a bit for each field that was read. `ignored` may be NULL. */
void say_fields(const Start *start, unsigned given, const NameList *ignored);

/* What cutting and projecting took from each of `fields`, of a start or of a force. A start of
 * which nothing is left is BAD_INPUT. */
Status say_removed(const Start *start, unsigned fields, const ProjectionLoss removed[MAX_FIELDS],
                   bool is_force);
