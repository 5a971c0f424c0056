/* The pointwise work of a flow, outside its stages. */
#pragma once

#include "platform/base/variants.h"
#include "spectral/modes/modes.h"

typedef enum { TAYLOR_GREEN, ABC, ORSZAG_TANG } NamedStart;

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
    int first_plane;
    NamedStart start;
    int component; /* u, v, w, bx, by, bz */
} PlaneField;

/* A vector of modes, on its way to a spectrum. */
typedef struct {
    Modes modes;
    void *values;
    uint64_t key;
    double *amplitudes; /* on the device, by shell */
    void *sum;          /* if not NULL, a vector that the result is added to */
} RandomField;

typedef struct {
    /* Over the first mode of each line. */
    Status (*make_hermitian)(const Device *, Index, const ModeFields *);
    /* The next two are over the modes. Projecting takes a vector. */
    Status (*project)(const Device *, Index, const ModeFields *);
    Status (*sum_mode_squares)(const Device *, Index, const ModeFields *, double *);
    Status (*fill_named)(const Device *, Index, const PlaneField *);
    Status (*sum_point_squares)(const Device *, Index, const PlaneField *, double *);
    /* Gives each mode but the mean a length of 1, and then its shell's amplitude. */
    Status (*fill_unit_noise)(const Device *, Index, const RandomField *);
    Status (*scale_shells)(const Device *, Index, const RandomField *);
} FlowKernels;

DECLARE_VARIANTS(FlowKernels, flow_kernels)
