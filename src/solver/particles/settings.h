/* An entry of a case's `particles`. */
#pragma once

#include "spectral/equations/physics.h"

enum {
    MAX_PARTICLE_FAMILIES = 8,
    MAX_LISTED_POSITIONS = 1000,
    MAX_RECORDED = MAX_FIELDS + 8,
    FAMILY_PATH_SIZE = 4096,
};

/* A list of these ends at the first without a name. It starts in one of three ways. */
typedef struct {
    char name[SCALAR_NAME_SIZE];
    int64_t count;               /* placed at random, or 0 */
    char path[FAMILY_PATH_SIZE]; /* absolute, or empty */
    struct {
        int count;
        double at[MAX_LISTED_POSITIONS][3];
    } positions;
    double from;
    bool fixed;
    double response_time; /* 0 for tracers and probes */
    double gravity[3];
    int64_t interpolation; /* the points on each axis: 4, 6 or 8 */
    struct {
        int count;
        char names[MAX_RECORDED][SCALAR_NAME_SIZE];
    } record; /* acceleration, gradient, a field of the state, or a word of output.fields_extra */
} ParticleFamily;

static inline int particle_family_count(const ParticleFamily *families)
{
    int count = 0;
    while (count < MAX_PARTICLE_FAMILIES && *families[count].name)
        count++;
    return count;
}
