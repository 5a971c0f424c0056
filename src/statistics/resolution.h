/* Whether the grid resolves each field, and the precision its decay. docs/forcing.md gives the
 * formulas. Nothing here is collective. */
#pragma once

#include "base/log.h"
#include "statistics/means.h"

/* Lines for `whorl plan`: what each field's resolution will bear, and the warnings to expect. */
void describe_resolution(const FlowSettings *settings, Log log);

void warn_of_coarse_axis(const Modes *modes, Log log);

/* Of one launch, which warns of each fault once. */
typedef struct {
    bool is_unresolved[MAX_FIELDS];
    bool decay_is_lost, has_thin_layers;
    double longest_step;
    int64_t steps; /* at the last look, and the fields' mean squares then */
    double mean_squares[MAX_FIELDS];
    double time, tail; /* between walls: of the last look, and a running mean of the heat flux's */
} ResolutionWatch;

void resolution_note_step(const Flow *flow, ResolutionWatch *watch);
void warn_of_resolution(const Flow *flow, const Means *means, Log log, ResolutionWatch *watch);

typedef struct {
    int field;
    const char *name;
    double mean_square;
    double loss; /* of half of that, in a unit of time */
} Decay;

/* A part of the above, for one field. After the last, set the watch's steps. */
void warn_of_lost_decay(const Flow *flow, Decay decay, Log log, ResolutionWatch *watch);
