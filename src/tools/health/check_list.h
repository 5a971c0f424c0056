/* The checks of `whorl devices`, in order. */
#pragma once

#include "tools/health/checks.h"
#include "tools/health/settings.h"

typedef enum {
    LOCAL,
    LOCAL_ALGEBRA, /* it needs cuBLAS on a GPU */
    COLLECTIVE,    /* all ranks take part */
} CheckKind;

typedef struct {
    char name[64];
    Status (*run)(Checker *checker, const Task *task, Finding *finding);
    CheckKind kind;
    Task task;
    const char *key; /* the setting that sizes it */
} ListedCheck;

enum { MOST_CHECKS = 16 + MOST_BATCHES };

typedef struct {
    ListedCheck checks[MOST_CHECKS];
    int count;
} CheckList;

void check_list_make(const HealthSettings *settings, DeviceKind device, CheckList *list);
/* BAD_INPUT if a check needs more memory than this rank's share of what is available. */
Status check_list_fits(const CheckList *list, const Run *run);
