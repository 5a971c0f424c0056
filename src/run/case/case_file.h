/* A case file together with its overrides. */
#pragma once

#include "run/case/rules.h"

typedef struct {
    const char *file;
    Source source;   /* the file's keys, and the sweep as the overrides leave it */
    Given overrides; /* they come last, after a run's swept values */
    Document *documents;
    int document_count;
} CaseFile;

/* Reads `yaml`, or the file if that is NULL. Release the input even if this fails. */
Status case_file_read(const char *file, const char *yaml, Overrides overrides, CaseFile *input);
void case_file_release(CaseFile *input);

bool case_file_is_sweep(const CaseFile *input);
/* The keys of one run. */
Status case_file_merge(const CaseFile *input, const Given *swept, Given *all);
