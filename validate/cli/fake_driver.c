/* A libcuda.so.1 that does not start. FAKE_CUDA_ERROR is the number of its error. */
#include <stdlib.h>
#include <string.h>

static int start(unsigned flags)
{
    (void)flags;
    const char *error = getenv("FAKE_CUDA_ERROR");
    return error ? (int)strtol(error, NULL, 10) : 0;
}

static int version(int *number)
{
    *number = 99000;
    return 0;
}

static int find(const char *name, void **function)
{
    *function = NULL;
    if (strcmp(name, "cuInit") == 0)
        *function = __extension__(void *) start;
    if (strcmp(name, "cuDriverGetVersion") == 0)
        *function = __extension__(void *) version;
    if (strcmp(name, "cuGetProcAddress") == 0)
        *function = __extension__(void *) find;
    return 0;
}

/* NOLINTBEGIN(readability-identifier-naming): these are the driver's. */
int cuInit(unsigned flags) __attribute__((alias("start")));
int cuDriverGetVersion(int *number) __attribute__((alias("version")));
int cuGetProcAddress(const char *name, void **function) __attribute__((alias("find")));
int cuGetProcAddress_v2(const char *name, void **function) __attribute__((alias("find")));
/* NOLINTEND(readability-identifier-naming) */
