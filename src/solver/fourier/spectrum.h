/* Random fields with a given spectrum. */
#pragma once

#include "solver/flow/flow.h"

/* E(k) in proportion to k⁴ exp(-2 (k / peak)²), with this energy in all the box's shells. */
typedef struct {
    double energy, peak;
} ModelSpectrum;

typedef struct {
    double k, density;
} SpectrumPoint;

/* A table of E(k), with k rising, or else a model. A table follows a power law from each point to
 * the next, or a straight line where one has a zero, and is zero beyond its ends. */
typedef struct {
    ModelSpectrum model;
    SpectrumPoint *points;
    int count; /* 0 for the model */
} Spectrum;

/* The last shell that a start fills: the one at the largest of the three cut-offs. */
int last_filled_shell(const Modes *modes);

double table_density(const Spectrum *table, double k);

/* Sets the velocity or the magnetic field to random phases and directions, divergence-free, with
 * each shell's energy shared evenly among its modes. One seed gives the same modes
 * on every grid that holds their whole shell. It is BAD_INPUT if no mode would get any energy. */
Status flow_start_spectrum(Flow *flow, int field, const Spectrum *spectrum, int64_t seed);

/* Adds a random divergence-free velocity with this √<u.u>, shared evenly among the first shells: up
 * to four times the longest side's first wavenumber, or twice the shortest side's if that is more.
 */
Status flow_add_noise(Flow *flow, double size, int64_t seed);
