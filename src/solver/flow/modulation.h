/* A function of time that multiplies a force. */
#pragma once

#include "platform/base/status.h"

/* All NULL for a constant 1. Every rank must get the same values. */
typedef struct {
    double (*at)(void *context, double time);
    void (*release)(void *context);
    void *context;
    bool is_steady; /* it does not depend on the time */
} Modulation;

/* It is FAILED if the value is not finite. */
Status modulation_at(const Modulation *modulation, double time, double *gain);

/* What samples of it show over a span of time: its largest size, and those of its second and third
 * derivatives, in units of the span. */
typedef struct {
    double peak, second, third;
} Swing;

Status modulation_swing(const Modulation *modulation, double time, double span, Swing *swing);
/* The angle that a sine of this amplitude, with those derivatives, turns through in the span. */
double swing_angle(const Swing *swing, double amplitude);

void modulation_release(Modulation *modulation);
