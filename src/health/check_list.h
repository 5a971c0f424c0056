/* The checks of `whorl devices`, in order. */
#pragma once

#include "health/checks.h"
#include "health/settings.h"

typedef enum {
    ALONE,
    WITH_ALGEBRA, /* alone too */
    TOGETHER,     /* collective */
} Manner;

typedef struct {
    char name[64];
    Status (*check)(Checker *checker, const Task *task, Finding *finding);
    Manner manner;
    Task task;
    const char *key; /* the setting that sizes it */
} Item;

enum { MOST_ITEMS = 16 + MOST_BATCHES };

typedef struct {
    Item items[MOST_ITEMS];
    int count;
} CheckList;

void check_list_make(const HealthSettings *settings, DeviceKind device, CheckList *list);
/* BAD_INPUT if a check needs more memory than this rank's share of the run's room. */
Status check_list_fits(const CheckList *list, const Run *run);
