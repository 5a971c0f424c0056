/* The time step between walls. Every call is collective. */
#pragma once

#include "walls/wall_flow.h"

enum { WALL_STAGES = 3 };

/* What follows the pipeline's passes in a stage. */
typedef enum { WALL_SIDES = PASS_COUNT, WALL_SOLVES, WALL_UPDATE, WALL_PASS_COUNT } WallPass;

/* As flow_step. */
Status walls_step(WallFlow *walls, double until);
/* One stage of a step of now.last_step, for a benchmark. */
Status walls_stage(WallFlow *walls, int number);

/* Replaces the state by the nearest that is divergence-free and meets the wall conditions. */
Status walls_fit(WallFlow *walls);
/* Likewise for a velocity, with walls at rest, after diffusing it over about `length`. */
Status walls_smooth(WallFlow *walls, void *velocity, double length);
