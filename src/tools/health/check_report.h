/* Each of these prints a part of the table, and adds the same to the report. For rank 0 only. */
#pragma once

#include "tools/health/findings.h"
#include "tools/health/inventory.h"

#include <stdio.h>

typedef struct {
    FILE *out;
    Report *report;
    int ranks;
} CheckReport;

void show_devices(const CheckReport *output, const Identity *all);
/* `sides` are by precision. */
void show_capacity(const CheckReport *output, const Identity *all, const int sides[2]);
void show_heading(const CheckReport *output);
/* The report gets every rank's finding, and the table the worst error and the slowest's figures. */
void show_check(const CheckReport *output, const char *name, const Identity *identities,
                const Finding *all);
void show_warnings(const CheckReport *output, const Warnings *warnings);
