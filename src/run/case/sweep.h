/* All the runs that a case file asks for: one, or those of its sweep. Nothing is collective. */
#pragma once

#include "run/case/rules.h"

enum { MAX_RUNS = 10000 };

typedef struct Sweep Sweep;

/* Reads `yaml`, or the file if that is NULL, and checks every run's case. */
Status sweep_read(const char *path, const char *yaml, Overrides overrides, Sweep **sweep);
void sweep_destroy(Sweep *sweep); /* takes NULL */

bool sweep_is_given(const Sweep *sweep);
/* Whether the command line gives a key. */
bool sweep_overrides(const Sweep *sweep, const char *name);
int sweep_run_count(const Sweep *sweep);
bool sweep_has_problem(const Sweep *sweep, Problem problem);
/* The directory that holds the runs' folders. */
const char *sweep_directory(const Sweep *sweep);

/* The name of a run's folder. It depends only on the run's own swept values, so it stays the same
 * when the sweep grows. */
const char *sweep_run_name(const Sweep *sweep, int run);
Status sweep_case(const Sweep *sweep, int run, Case *settings);
/* The keys that give that case, as they were typed in the file of this name. */
Status sweep_given(const Sweep *sweep, int run, Given *all);
const char *sweep_file(const Sweep *sweep);
/* Far quicker, it sets only what finds a run's outcome: problem, time.end and output.directory. */
void sweep_outline(const Sweep *sweep, int run, Case *settings);

/* The swept keys, and a run's value for one: as YAML, but a path as it was typed. */
int sweep_key_count(const Sweep *sweep);
const char *sweep_key(const Sweep *sweep, int column);
const char *sweep_value(const Sweep *sweep, int run, int column);
