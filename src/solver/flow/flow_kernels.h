/* The pointwise work of a flow, outside its stages. */
#pragma once

#include "platform/base/variants.h"
#include "spectral/modes/modes.h"

/* Consecutive fields of modes. */
typedef struct {
    Modes modes;
    void *fields;
    int count;
} ModeFields;

/* One field on some planes, real [plane][y][z]. */
typedef struct {
    Grid grid;
    void *values;
} PlaneField;

/* A vector of modes, on its way to a spectrum. */
typedef struct {
    Modes modes;
    void *values;
    uint64_t key;
    double *amplitudes; /* on the device, by shell */
    void *sum;          /* if not NULL, a vector that the result is added to */
} RandomField;

/* Over the first mode of each line. */
DECLARE_LOOP(make_modes_hermitian, ModeFields)
/* The next two are over the modes. Projecting takes a vector. */
DECLARE_LOOP(project_modes, ModeFields)
DECLARE_REDUCTION(sum_mode_squares, ModeFields)
DECLARE_REDUCTION(sum_point_squares, PlaneField)
/* Gives each mode but the mean a length of 1, and then its shell's amplitude. */
DECLARE_LOOP(fill_unit_noise, RandomField)
DECLARE_LOOP(scale_shells, RandomField)
