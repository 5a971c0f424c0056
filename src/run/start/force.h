/* A force from formulas or from a file. For any other force, these do nothing. */
#pragma once

#include "run/start/context.h"

Status force_check(MPI_Comm comm, const Case *settings);
/* Refuses a file that the grid would misread. A run that has begun keeps the one that it has. */
Status force_check_fits(MPI_Comm comm, const Case *settings);
/* Every launch reads the force again. One that resumes does so after it has loaded the checkpoint,
 * and is refused if the file's values are not those that the run began with. */
Status start_force(const Start *start);
/* After a change of the parameters that leaves the force's fields as they are. */
Status force_renew_modulation(const Start *start);
