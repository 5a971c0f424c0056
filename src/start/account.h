/* What a run says of the fields that it has read. */
#pragma once

#include "flow/start.h"
#include "start/context.h"

/* Names with commas between them. A long list ends in "...". */
typedef struct {
    char text[1024];
} NameList;

void list_name(NameList *list, const char *name);
/* The fields whose bit is set. */
NameList list_fields(const Physics *physics, unsigned fields);

/* `given` has a bit for each field that does not start at zero. `ignored` may be NULL. */
void say_fields(const Start *start, unsigned given, const NameList *ignored);

/* `what` is such as "velocity field", and `key` starts the report's keys. */
void say_removed(const Start *start, const char *what, const char *key, const Removed *removed);
/* Those of a start: the velocity's, and the magnetic field's if there is one. */
void say_removed_from_start(const Start *start, const Removed removed[2]);
