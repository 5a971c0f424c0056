/* Where a rank computes: its GPU, or its CPU core.
 *
 * Work given to a GPU (copies, transforms, kernels) is queued in order and may still be running
 * when the call returns. Wait before the host or MPI touches its memory. A CPU works at once. */
#pragma once

#include "platform/base/status.h"

BEGIN_C

typedef enum { CPU, GPU } DeviceKind;

/* All that a kernel is compiled for. */
typedef struct {
    int architecture;    /* the compute capability, as in 90 */
    size_t shared_bytes; /* the shared memory that one block may have */
} GpuModel;

typedef struct DeviceOps DeviceOps;
typedef struct Arena Arena;
typedef struct BatchMember BatchMember;

typedef struct {
    DeviceKind kind;
    const DeviceOps *ops;
    int index;      /* among the GPUs that this process sees */
    char name[256]; /* such as "NVIDIA H100 80GB HBM3", or "CPU" */
    char uuid[48];  /* "GPU-...", as nvidia-smi prints it; empty for a CPU */
    GpuModel model;
    void *stream;     /* the queue: a cudaStream_t */
    double *partials; /* pinned memory, in which a GPU leaves the partial results of a reduction */
    int partial_count;
    size_t allocated; /* bytes that pools hold on the device now, and at most so far */
    size_t peak;
    Arena *arena;        /* where pools look first, or NULL */
    BatchMember *member; /* of a batch, whose device this is; or NULL */
    int sharers;         /* that batch's members, or 0 */
    char warning[512];   /* why this is a CPU though a host has a GPU; or empty */
} Device;

/* A point in a device's queue. */
typedef struct Event Event;

/* Opens a queue on the CPU, or on the process's current GPU (see gpu_choice.h). Open it twice for
 * two queues that run side by side. Without a GPU, asking for one is BAD_INPUT. */
Status device_open(DeviceKind kind, Device *device);
/* Also takes a zeroed Device, or one that failed to open. */
void device_close(Device *device);

/* What a new allocation could take, and what the device has in all. */
Status device_memory(const Device *device, size_t *free_bytes, size_t *total_bytes);

/* Either side of a copy may be host or device memory. Strides are in bytes. */
Status device_copy(const Device *device, void *to, const void *from, size_t bytes);
Status device_copy_rows(const Device *device, void *to, size_t to_stride, const void *from,
                        size_t from_stride, size_t row_bytes, size_t rows);
Status device_zero(const Device *device, void *memory, size_t bytes);

/* A kernel, with its shape. */
typedef struct Launch {
    Status (*submit)(const Device *device, const struct Launch *launch, const void *function,
                     int members, const void *parameter);
    /* The first function takes the arguments, and the second a MemberTable. One may be NULL. */
    const void *alone, *together;
    int blocks[2], threads[2];
    size_t shared_bytes, argument_bytes;
} Launch;

Status device_launch(const Device *device, const Launch *launch, const void *arguments);
/* The `submit` of a kernel that the build has compiled. */
Status submit_kernel(const Device *device, const Launch *launch, const void *function, int members,
                     const void *parameter);

/* Goes before work that a library puts on the stream itself, since a batch holds launches back. */
Status device_flush(const Device *device);
/* In a batch, lets the members that are behind catch up, so that all launch like kernels next. */
void device_align(const Device *device);

/* Returns when all queued work is done. */
Status device_wait(const Device *device);
/* A copy that has ended when the call returns. */
Status device_copy_now(const Device *device, void *to, const void *from, size_t bytes);

Status event_create(const Device *device, Event **event);
void event_destroy(const Device *device, Event *event); /* takes NULL */
/* Puts the event at the end of the queue. */
Status event_record(const Device *device, Event *event);
/* Returns when the work before the event is done. */
Status event_wait(const Device *device, Event *event);
/* The time between two events that the device has passed. */
Status event_seconds(const Device *device, Event *from, Event *to, double *seconds);

END_C
