/* Each of these prints a part of the table, and adds the same to the report. For rank 0 only. */
#pragma once

#include "health/findings.h"
#include "health/inventory.h"

#include <stdio.h>

typedef struct {
    FILE *out;
    Report *report;
    int ranks;
} Teller;

void tell_devices(const Teller *teller, const Identity *all);
/* `sides` are by precision. */
void tell_capacity(const Teller *teller, const Identity *all, const int sides[2]);
void tell_heading(const Teller *teller);
/* The report gets every rank's finding, and the table the worst error and the slowest's figures. */
void tell_check(const Teller *teller, const char *name, const Identity *identities,
                const Finding *all);
void tell_warnings(const Teller *teller, const Warnings *warnings);
