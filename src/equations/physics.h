/* The coefficients of the equations, and the fields that they evolve. */
#pragma once

#include "base/common.h"

enum { MAX_SCALARS = 8, SCALAR_NAME_SIZE = 64, MAX_FIELDS = 7 + MAX_SCALARS };

typedef struct {
    int order;
    double coefficient; /* the velocity decays faster by coefficient × |k|^(2 × order) */
} Hyperviscosity;

typedef struct {
    bool present;
    double frequency, diffusivity;
} Buoyancy;

typedef struct {
    bool present;
    double diffusivity;
    double mean[3]; /* as an Alfvén velocity; it is no part of the stored field */
} Magnetic;

typedef struct {
    char name[SCALAR_NAME_SIZE];
    double diffusivity;
    double gradient[3];
} Scalar;

typedef struct {
    double viscosity;
    Hyperviscosity hyperviscosity;
    double rotation[3];
    Buoyancy buoyancy;
    Magnetic magnetic;
    int scalar_count;
    Scalar scalars[MAX_SCALARS];
} Physics;

/* The state holds u, v, w, then whichever are present of bx, by, bz, buoyancy and the scalars. */
int field_count(const Physics *physics);
const char *field_name(const Physics *physics, int field);

/* Where each of those starts, or would start. */
enum { VELOCITY_FIELD = 0, MAGNETIC_FIELD = 3 };
int buoyancy_field(const Physics *physics);
int scalar_field(const Physics *physics, int scalar);

/* No inertial or gravity wave has a higher frequency than this. */
double wave_frequency(const Physics *physics);
