/* Going on from a checkpoint. */
#pragma once

#include "output/writer.h"

/* Collective. Loads the newest checkpoint that is whole. With none, it is BAD_INPUT and changes
 * nothing. */
Status resume_flow(Outputs *outputs);
