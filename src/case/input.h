/* A case file together with its overrides. */
#pragma once

#include "case/given.h"

typedef struct {
    const char *file;
    Source source;   /* the file's keys, and the sweep as the overrides leave it */
    Given overrides; /* they come last, after a run's swept values */
    Document *documents;
    int document_count;
} Input;

/* Reads `yaml`, or the file if that is NULL. Release the input even if this fails. */
Status input_read(const char *file, const char *yaml, Overrides overrides, Input *input);
void input_release(Input *input);

bool input_is_sweep(const Input *input);
/* The keys of one run. */
void input_merge(const Input *input, const Given *swept, Given *all);
