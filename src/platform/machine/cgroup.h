/* The memory limit that Slurm or a container puts on a process, and that the host's figure for
 * free memory knows nothing of. */
#pragma once

#include <stddef.h>

/* The lowest limit of the process's control group and those above it, or SIZE_MAX. `list` is
 * /proc/self/cgroup and `mount` is /sys/fs/cgroup, except in tests. */
size_t cgroup_memory_limit(const char *list, const char *mount);
