/* Two walls, at x = 0 and x = Lx, and what drives the flow between them. */
#pragma once

#include "platform/base/common.h"

typedef enum { NO_SLIP, FREE_SLIP } WallKind;

/* Each pair is at x = 0 and at x = Lx. The grid says whether there are walls. */
typedef struct {
    WallKind kind;
    double speed[2];          /* along y */
    double pressure_gradient; /* -dp/dy */
    bool holds_bulk_velocity; /* then the gradient is whatever that takes */
    double bulk_velocity;
} Walls;
