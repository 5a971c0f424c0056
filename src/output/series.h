/* What the series needs beyond its Writer. */
#pragma once

#include "output/writer.h"

/* Collective. Migrates a directory of format 1, between outputs_prepare and outputs_open. */
Status series_migrate(Outputs *outputs);
