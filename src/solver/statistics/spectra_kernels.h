/* The gathering behind spectra.c. */
#pragma once

#include "platform/base/variants.h"
#include "spectral/modes/modes.h"

/* What one pass over a field f and its nonlinear term N sums in each shell. */
enum {
    SHELL_SQUARE,   /* f.f */
    SHELL_TRANSFER, /* f.N */
    PLAIN_SUMS,
    /* A velocity in two dimensions goes on with: */
    SHELL_ENSTROPHY_TRANSFER = PLAIN_SUMS,
    /* A vector in three goes on with: */
    SHELL_HELICITY = PLAIN_SUMS, /* u.curl u, or A.B */
    SHELL_TOROIDAL,              /* the two parts of u.u */
    SHELL_POLOIDAL,
    MAX_SHELL_SUMS,
};

typedef enum { OF_PLAIN, OF_VELOCITY_2D, OF_VELOCITY, OF_MAGNETIC } SpectraKind;

POINTWISE int shell_sum_count(SpectraKind kind)
{
    return kind == OF_PLAIN ? PLAIN_SUMS : kind == OF_VELOCITY ? MAX_SHELL_SUMS : PLAIN_SUMS + 1;
}

typedef struct {
    SpectraKind kind;
    Modes modes;
    const void *field, *term;
    int count; /* of components */
    int shells;
    double *sums; /* [sum][row][shell] */
} ShellGathering;

/* Over (1, row, shell). */
DECLARE_LOOP(gather_spectra, ShellGathering)
