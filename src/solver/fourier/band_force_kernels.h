/* The pointwise work of band_force.h. Every kernel goes over the band's box. */
#pragma once

#include "platform/base/variants.h"
#include "solver/flow/band.h"
#include "spectral/equations/stage.h"

/* The next random force is memory × this one + spread × noise. */
typedef struct {
    uint64_t key;
    double memory, spread;
    double helicity;
    bool horizontal;
} Draw;

typedef struct {
    Modes modes;
    Band band;
    void *state, *rate;            /* the flow's */
    void *velocity, *earlier_rate; /* the band's, from before the update */
    void *force;                   /* over the gain: the random force, or else `velocity` */
    Equation momentum;
    Stage stage;
    Draw draw;
    double gain;
} BandWork;

/* Sums over the band, with u as it was kept. */
enum {
    BAND_SQUARE, /* <u.u> */
    BAND_FORCE,  /* <u.force> */
    BAND_GAINED, /* <u.the update's right-hand side>, if the stage has stored its rate */
    BAND_LOSS,   /* the dissipation */
    BAND_SUMS
};

DECLARE_LOOP(keep_band, BandWork)
DECLARE_REDUCTION(sum_band_rows, BandWork)
/* Adds the stage's share of gain × force. */
DECLARE_LOOP(push_band, BandWork)
/* Moves the random force on to the draw. */
DECLARE_LOOP(renew_band, BandWork)
/* Multiplies the band's velocity by the gain. */
DECLARE_LOOP(rescale_band, BandWork)
