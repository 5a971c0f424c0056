/* One family's particles on a rank. A rank owns a fixed range of them, in the order of the
 * start, wherever they go. */
#pragma once

#include "platform/base/array.h"
#include "platform/base/files.h"
#include "solver/flow/field_groups.h"
#include "solver/particles/interpolator.h"
#include "solver/particles/motion_kernels.h"
#include "solver/particles/settings.h"

typedef struct {
    const ParticleFamily *settings;
    const ParticleContext *context;
    int64_t total;        /* on all ranks */
    int64_t first, count; /* this rank's */
    int64_t released;     /* 1 once its `from` has come */
    Interpolator interpolator;
    PathSample sample;

    /* On the device, [count][dimensions]. */
    double *position, *fluid_velocity;
    double *rate;                         /* between steps, scratch */
    double *velocity, *origin, *integral; /* of heavy particles */
    /* From before the step, if it may be taken back. */
    double *saved_position, *saved_velocity;
    double *gradient; /* [count][dimensions][dimensions], if a record needs it */
} Family;

static inline bool is_heavy(const ParticleFamily *settings)
{
    return settings->response_time > 0;
}

static inline int dimension_count(const Grid *grid)
{
    return last_axis(grid) + 1;
}

/* Such as "particles/drops/position". */
FilePath checkpoint_name(const ParticleFamily *settings, const char *item);

/* Doubles, with a number (order 0), a vector (1) or a matrix (2) for each particle. */
Array particle_array(const Grid *grid, int64_t total, int order);

void family_open(Family *family, const ParticleFamily *settings, int64_t total,
                 const ParticleContext *context, Pool *pool);

/* This rank's rows of such an array. */
Part family_rows(const Family *family, double *values);
Index family_extent(const Family *family);
Gap family_gap(const Family *family);

/* The family had other settings. Those that have stuck stay on their wall, at the new radius. */
Status family_keep_stuck(Family *family, const ParticleFamily *was);

/* Copies their state before a step, or back again. */
Status family_save(Family *family);
Status family_take_back(Family *family);

/* Moves them through a stage, from the fluid_velocity at its start. */
Status family_move(Family *family, const Scheme *scheme, int stage, double step);
/* Collective, after the last. The root mean square of the step's error, with each axis times its
 * scale, up to 1000. */
Status family_error(const Family *family, const double scales[3], double *error);
