/* What the series needs beyond its Writer. */
#pragma once

#include "run/output/writer.h"

/* Lists them. It is not collective. */
void series_columns(const Case *settings, Sample *columns);

/* Collective. Migrates a directory of format 1, between outputs_prepare and outputs_open. */
Status series_migrate(Outputs *outputs);
/* Writes the series.csv of a finished run again if it has been changed, and warns if that fails.
 * One rank calls it. */
void series_restore(const Directory *directory, Log log);
/* Adds the columns of output.means and output.extremes, if the last row is of the present step. */
void series_report(const Outputs *outputs, Report *report);
