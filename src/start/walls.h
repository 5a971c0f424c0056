/* The initial condition and the force of a flow between walls, whose Start has &walls->flow. */
#pragma once

#include "start/context.h"
#include "walls/wall_flow.h"

Status start_walls(const Start *start, WallFlow *walls);
/* As start_force. start_walls calls it, and so must a launch that resumes. */
Status start_wall_force(const Start *start, WallFlow *walls);
