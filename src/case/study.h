/* All the runs that a case file asks for: one, or those of its sweep. Nothing is collective. */
#pragma once

#include "case/keys.h"

enum { MAX_RUNS = 10000 };

typedef struct Study Study;

/* Reads the file as case_read does, and checks every run's case. */
Status study_read(const char *path, Overrides overrides, Study **study);
void study_destroy(Study *study); /* takes NULL */

bool study_is_sweep(const Study *study);
int study_run_count(const Study *study);
bool study_has_problem(const Study *study, Problem problem);
/* The directory that holds the runs' folders. */
const char *study_directory(const Study *study);

/* The name of a run's folder. It depends only on the run's own swept values, so it stays the same
 * when the sweep grows. */
const char *study_run_name(const Study *study, int run);
Status study_case(const Study *study, int run, Case *settings);

/* The swept keys, and a run's value for one: as YAML, but a path as it was typed. */
int study_key_count(const Study *study);
const char *study_key(const Study *study, int column);
Status study_value(const Study *study, int run, int column, char text[VALUE_SIZE]);
