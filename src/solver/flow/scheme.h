/* Runge-Kutta schemes of two registers.
 *
 * In a periodic box they have Williamson's form, and diffusion is exact:
 *     rate = a × rate + the right-hand side,    state += b × step × rate
 * Between walls diffusion is implicit, and a stage adds b × its own terms + a × the last stage's.
 */
#pragma once

#include "platform/base/grid.h"
#include "spectral/equations/stage.h"

typedef enum { RK4, RK3 } SchemeKind;

enum { MAX_STAGES = 5 };

/* An array with a value for each stage's start has one more, for the step's end. */
typedef struct {
    int stage_count;
    double a[MAX_STAGES + 1], b[MAX_STAGES];
    double c[MAX_STAGES + 1]; /* the share of the step that has passed */
    /* Between walls: the weights of diffusion before and after a stage. */
    double alpha[MAX_STAGES], beta[MAX_STAGES];
    /* 0 or 1/2: the cells by which phase shifts move a stage's grid. The stages that move have half
     * of the weight, to 0.4% in rk4 and to 7% in rk3, and so their aliases cancel the others'. */
    double shifts[MAX_STAGES];
    /* An undamped oscillation grows if its frequency times the step is beyond this. */
    double stability_limit;

    /* The weights of a quantity's mean over the step, to the scheme's order. */
    double shares[MAX_STAGES + 1];
    /* The weights of the values that estimate the step's error. For du/dt = λu the estimate is
     * (λ × step)^order / order!, times u. */
    double gamma[MAX_STAGES + 1];
    int order;
} Scheme;

Scheme scheme_of(SchemeKind kind, const Grid *grid);
int scheme_stage_count(SchemeKind kind);

/* A stage in Williamson's form, of a step of this length, for a rate that starts the step at zero.
 * Its time counts from the step's start. */
Stage scheme_stage(const Scheme *scheme, int number, double step);
