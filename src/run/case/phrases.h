/* Runs and sizes, as messages name them. */
#pragma once

#include "platform/base/log.h"
#include "run/case/case.h"

typedef struct {
    char text[64];
} Phrase;

/* As in "512³ flow" or "64×48×32 round trip". */
Phrase name_run(const Case *settings);
/* In GiB, to three digits or more. */
Phrase name_size(double bytes);

/* Of the names that a case gives in vain, or that hide a field. */
void note_names(Log log, const Case *settings);
