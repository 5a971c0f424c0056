/* Means over the volume between walls, and how well a step closes their budgets. Every call is
 * collective. */
#pragma once

#include "statistics/budget.h"
#include "walls/fields.h"

/* The kinetic energy or a scalar's variance: d(amount)/dt = production + injection - dissipation */
typedef struct {
    double amount;
    double production; /* by the buoyancy, or by diffusion through the walls */
    double injection;  /* by forces, the pressure gradient and moving walls */
    double dissipation;
} WallAccount;

typedef struct {
    WallAccount accounts[MAX_FIELDS]; /* the velocity's is at VELOCITY_FIELD */
    MeanProfile profiles[MAX_FIELDS];
    double normal_square; /* <u²> */
    double pressure_gradient;
    double friction_velocity;
    double divergence;
} WallMeans;

/* <u.u> or a scalar's variance. */
static inline double wall_mean_square_of(const WallMeans *means, int field)
{
    return (field == VELOCITY_FIELD ? 2 : 1) * means->accounts[field].amount;
}

Status walls_means(WallFlow *walls, WallMeans *means);

/* As step_with_budget. The rates are those at the step's two ends, which is of second order. */
Status walls_step_with_budget(WallFlow *walls, double until, Budget *budget);
