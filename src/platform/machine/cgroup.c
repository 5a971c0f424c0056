#include "platform/machine/cgroup.h"

#include "platform/base/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static size_t lowest_limit(const char *mount, char *group, const char *name)
{
    size_t lowest = SIZE_MAX;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = 0;
        char line[64];
        if (!find_line(file_path("%s%s/%s", mount, group, name).text, "", line, sizeof line))
            continue;
        const size_t limit = strtoull(line, NULL, 10); /* 0 for the word "max" */
        lowest = limit > 0 ? MIN(lowest, limit) : lowest;
    }
    return lowest;
}

size_t cgroup_memory_limit(const char *list, const char *mount)
{
    FILE *file = fopen(list, "r");
    if (!file)
        return SIZE_MAX;
    size_t lowest = SIZE_MAX;
    char line[PATH_MAX];
    char group[PATH_MAX];
    while (fgets(line, sizeof line, file)) {
        size_t limit = SIZE_MAX;
        if (sscanf(line, "0::%4095[^\n]", group) == 1) /* version 2 */
            limit = lowest_limit(mount, group, "memory.max");
        else if (sscanf(line, "%*[0-9]:memory:%4095[^\n]", group) == 1)
            limit =
                lowest_limit(file_path("%s/memory", mount).text, group, "memory.limit_in_bytes");
        lowest = MIN(lowest, limit);
    }
    fclose(file);
    return lowest;
}
