/* Runs and sizes, as messages name them. */
#pragma once

#include "run/case/case.h"

typedef struct {
    char text[64];
} Phrase;

/* As in "512³ flow" or "64×48×32 round trip". */
Phrase name_run(const Case *settings);
/* In GiB, to three digits or more. */
Phrase name_size(double bytes);
