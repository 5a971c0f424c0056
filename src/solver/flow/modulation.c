#include "solver/flow/modulation.h"

#include <math.h>

enum { SAMPLES = 128 };

Status modulation_at(const Modulation *modulation, double time, double *gain)
{
    *gain = modulation->at ? modulation->at(modulation->context, time) : 1;
    return isfinite(*gain) ? OK : FAIL(FAILED, "forcing.modulation is not finite at t = %g", time);
}

/* They are uneven, so that no fast oscillation looks slow. The last stops short of the span's end,
 * since a jump there belongs to the next step. */
static double sample_place(int sample)
{
    static const double GOLDEN = 0.6180339887498949;
    if (sample == SAMPLES - 1)
        return 1 - 1e-6;
    return (sample + fmod(GOLDEN * sample * sample, 1) / 2) / (SAMPLES - 1);
}

Status modulation_swing(const Modulation *modulation, double time, double span, Swing *swing)
{
    double values[SAMPLES];
    for (int i = 0; i < SAMPLES; i++)
        TRY(modulation_at(modulation, time + span * sample_place(i), &values[i]));
    /* Each round turns the values into divided differences of the next derivative. */
    double largest[4] = {0};
    for (int order = 0; order < COUNT_OF(largest); order++)
        for (int i = 0; i < SAMPLES - order; i++) {
            if (order > 0)
                values[i] = order * (values[i + 1] - values[i]) /
                            (sample_place(i + order) - sample_place(i));
            largest[order] = fmax(largest[order], fabs(values[i]));
        }
    *swing = (Swing){largest[0], largest[2], largest[3]};
    return OK;
}

double swing_angle(const Swing *swing, double amplitude)
{
    return amplitude > 0 ? fmax(sqrt(swing->second / amplitude), cbrt(swing->third / amplitude))
                         : 0;
}

void modulation_release(Modulation *modulation)
{
    if (modulation->release)
        modulation->release(modulation->context);
    *modulation = (Modulation){0};
}
