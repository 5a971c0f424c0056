/* Preloaded, it makes task 1 slow to exit, as one is that has a GPU to give back. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

__attribute__((destructor)) static void linger(void)
{
    const char *task = getenv("SLURM_PROCID");
    if (task && strcmp(task, "1") == 0)
        sleep(3);
}
