/* The KEY=VALUE words of `whorl devices`. */
#pragma once

#include "run/case/case.h"

enum { MOST_BATCHES = 8 };

typedef struct {
    Case roundtrip;   /* also holds the device, the exchange and the directory */
    int product_size; /* 0 for the device's default */
    int lu_order;
    int lu_batches[MOST_BATCHES];
    int lu_batch_count;
} HealthSettings;

Status health_settings_read(Overrides words, HealthSettings *settings);

/* A flow with default settings and no viscosity, on the grid and the exchange of `like`. */
Status plain_flow_case(const FlowSettings *like, Case *flow);
