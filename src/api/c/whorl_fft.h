/* Whorl's distributed three-dimensional Fourier transform, on GPUs or CPUs.
 *
 * The convention is NumPy's: forward unscaled with exp(-ikx), inverse divided by the point count.
 * Arrays are [x][y][z], z fastest. A rank holds an x-slab of the field and a y-slab of the
 * spectrum. Slabs may be uneven or empty.
 *
 * Calls from several threads take turns, which needs MPI_THREAD_SERIALIZED. The caller's locale and
 * floating-point environment have no effect. A call makes the plan's GPU the current one. */
#ifndef WHORL_FFT_H
#define WHORL_FFT_H

#include <mpi.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef enum {
    WHORL_FFT_OK = 0,
    WHORL_FFT_FAILED = 1,
    WHORL_FFT_BAD_INPUT = 2 /* also no GPU, or too little memory */
} WhorlFftStatus;

typedef enum { WHORL_FFT_COMPLEX, WHORL_FFT_REAL } WhorlFftValues;
typedef enum { WHORL_FFT_DOUBLE, WHORL_FFT_SINGLE } WhorlFftPrecision;
/* The GPU is the calling thread's current one. */
typedef enum { WHORL_FFT_CPU, WHORL_FFT_GPU } WhorlFftDevice;

/* How GPU memory reaches another rank. */
typedef enum {
    WHORL_FFT_AUTO,   /* direct if MPI is surely CUDA-aware, or else NCCL if it serves, or staged */
    WHORL_FFT_DIRECT, /* MPI gets device pointers */
    WHORL_FFT_STAGED, /* through pinned host memory */
    WHORL_FFT_NCCL    /* NCCL gets device pointers; it is loaded at run time */
} WhorlFftExchange;

/* Zero is the default of every member but the first. All but the stream are alike on all ranks. */
typedef struct {
    int n[3];
    WhorlFftValues values;
    WhorlFftPrecision precision;
    WhorlFftDevice device;
    WhorlFftExchange exchange;
    int unscaled_inverse; /* if not 0, the inverse does not divide: on one rank, a pass less */
    int chunk_planes;     /* how many x-planes travel together */
    void *stream;         /* the cudaStream_t on which work is queued */
} WhorlFftOptions;

/* One rank's share. The field is [x_count][ny][field_row] real or complex values, of which a row's
 * first nz count. The spectrum is [nx][y_count][spectrum_row] complex values. */
typedef struct {
    int x_first, x_count;
    int y_first, y_count;
    int field_row;                      /* nz; for a real field, 2 (nz / 2 + 1) */
    int spectrum_row;                   /* nz; for a real field, nz / 2 + 1 */
    size_t field_bytes, spectrum_bytes; /* to allocate; never 0 */
    size_t plan_device_bytes;           /* what the plan takes for itself */
    size_t plan_host_bytes;
} WhorlFftLayout;

typedef struct WhorlFft WhorlFft;

/* Why this thread's last call that failed did so. */
const char *whorl_fft_message(void);

/* The share of rank `rank` out of `ranks`. It needs neither a GPU nor MPI_Init. */
WhorlFftStatus whorl_fft_layout(const WhorlFftOptions *options, int ranks, int rank,
                                WhorlFftLayout *layout);

/* Collective. All ranks return the same status and message. On failure the plan is NULL. */
WhorlFftStatus whorl_fft_create(MPI_Comm comm, const WhorlFftOptions *options, WhorlFft **plan);
/* The same for Fortran's handle of a communicator. */
WhorlFftStatus whorl_fft_create_fortran(MPI_Fint comm, const WhorlFftOptions *options,
                                        WhorlFft **plan);
/* Collective, before MPI_Finalize. Waits for the stream. Takes NULL. */
void whorl_fft_destroy(WhorlFft *plan);

/* The one in use, and so never auto. */
WhorlFftExchange whorl_fft_exchange(const WhorlFft *plan);

/* Collective. Each destroys its input. The arrays are on the plan's device, aligned to 16 bytes,
 * and apart; only on one rank may they be the same array. On a GPU the result is ready once the
 * stream has done its work. After WHORL_FFT_FAILED other ranks may be waiting: call MPI_Abort. */
WhorlFftStatus whorl_fft_forward(WhorlFft *plan, void *field, void *spectrum);
WhorlFftStatus whorl_fft_inverse(WhorlFft *plan, void *spectrum, void *field);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
