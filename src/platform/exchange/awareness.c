#include "platform/exchange/awareness.h"

#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

static CudaAwareness ask_mpi(void)
{
#if defined(OMPI_HAVE_MPI_EXT_CUDA) && OMPI_HAVE_MPI_EXT_CUDA
    /* The library's own version counts, which may be newer than the header's. */
    int length = 0;
    char version[MPI_MAX_LIBRARY_VERSION_STRING] = "";
    MPI_Get_library_version(version, &length);
    const char *number = strpbrk(version, "0123456789");
    if (!MPIX_Query_cuda_support())
        return UNAWARE;
    /* Before version 5 a yes tells how Open MPI was built, and not what is switched on. */
    return number && strtol(number, NULL, 10) >= 5 ? AWARE : PERHAPS_AWARE;
#elif defined(MPIX_GPU_SUPPORT_CUDA)
    int supported = 0;
    MPIX_GPU_query_support(MPIX_GPU_SUPPORT_CUDA, &supported);
    return supported ? AWARE : UNAWARE;
#else
    return PERHAPS_AWARE;
#endif
}

/* An Open MPI that was built without CUDA says no, even over a UCX that takes device pointers. */
CudaAwareness mpi_cuda_awareness(void)
{
    const char *vouched = getenv(AWARENESS_VARIABLE);
    return vouched && strcmp(vouched, "1") == 0 ? AWARE : ask_mpi();
}
