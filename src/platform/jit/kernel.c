/* The driver's library is loaded on first use, since a host without a GPU lacks it. */
#include "platform/jit/kernel.h"

#include "platform/base/ranks.h"
#include "platform/base/symbols.h"
#include "platform/jit/binaries.h"

#include <stdlib.h>

struct Kernel {
    void *module, *function;
    const char *name;
    size_t shared_bytes; /* that it has been allowed */
    uint64_t key;
    int users;
    Kernel *next;
};

/* Those that members of a batch have loaded. A batch has one thread. */
static Kernel *shared;

enum { MAX_DYNAMIC_SHARED_SIZE_BYTES = 8 }; /* a CUfunction_attribute */

/* Each returns a CUresult, which is 0 for success. */
static struct {
    int (*load)(void **module, const void *image);
    int (*unload)(void *module);
    int (*find)(void **function, void *module, const char *name);
    int (*set_attribute)(void *function, int attribute, int value);
    int (*launch)(void *function, unsigned blocks_x, unsigned blocks_y, unsigned blocks_z,
                  unsigned threads_x, unsigned threads_y, unsigned threads_z, unsigned shared_bytes,
                  void *stream, const void **arguments, void **extra);
    int (*describe)(int result, const char **text);
} driver;

static Status load_driver(void)
{
    const Symbol symbols[] = {
        {"cuModuleLoadData", &driver.load},    {"cuModuleUnload", &driver.unload},
        {"cuModuleGetFunction", &driver.find}, {"cuFuncSetAttribute", &driver.set_attribute},
        {"cuLaunchKernel", &driver.launch},    {"cuGetErrorString", &driver.describe},
    };
    return symbols_load("libcuda.so.1", symbols, COUNT_OF(symbols));
}

static Status driver_status(int result, const char *action, const Kernel *kernel)
{
    if (result == 0)
        return OK;
    const char *text = NULL;
    driver.describe(result, &text);
    return FAIL(FAILED, "cannot %s the kernel %s: %s", action, kernel->name,
                text ? text : "an unknown error");
}

static Status load(const Program *program, const Binary *binary, Kernel **loaded)
{
    Kernel *kernel = *loaded = calloc(1, sizeof *kernel);
    if (!kernel)
        return FAIL(FAILED, "out of host memory");
    kernel->name = program->name;
    kernel->users = 1;
    TRY(load_driver());
    TRY(driver_status(driver.load(&kernel->module, binary->bytes), "load", kernel));
    return driver_status(driver.find(&kernel->function, kernel->module, kernel->name), "find",
                         kernel);
}

static Status broadcast(MPI_Comm alike, Binary *binary)
{
    MPI_Bcast(&binary->size, sizeof binary->size, MPI_BYTE, 0, alike);
    if (rank_of(alike) != 0)
        binary->bytes = malloc(binary->size);
    TRY(agree(alike, binary->bytes ? OK : FAIL(FAILED, "out of host memory for a kernel")));
    MPI_Bcast(binary->bytes, (int)binary->size, MPI_BYTE, 0, alike);
    return OK;
}

static Status load_all(MPI_Comm comm, const Device *device, const Program *programs, int count,
                       Kernel **kernels)
{
    const int architecture = device->model.architecture;
    MPI_Comm alike;
    MPI_Comm_split(comm, architecture, 0, &alike);
    Binary binaries[count];
    for (int i = 0; i < count; i++)
        binaries[i] = (Binary){0};
    Status status = agree(
        alike, rank_of(alike) == 0 ? binaries_get(programs, count, architecture, binaries) : OK);
    for (int i = 0; i < count && status == OK; i++)
        status = broadcast(alike, &binaries[i]);
    MPI_Comm_free(&alike);
    for (int i = 0; i < count; i++) {
        if (status == OK)
            status = load(&programs[i], &binaries[i], &kernels[i]);
        free(binaries[i].bytes);
    }
    return agree(comm, status);
}

static Kernel *shared_kernel(uint64_t key)
{
    Kernel *kernel = shared;
    while (kernel && kernel->key != key)
        kernel = kernel->next;
    return kernel;
}

Status kernels_load(MPI_Comm comm, const Device *device, const Program *programs, int count,
                    Kernel **kernels)
{
    if (!device->member)
        return load_all(comm, device, programs, count, kernels);
    bool has_all = true;
    for (int i = 0; i < count; i++)
        has_all &= shared_kernel(program_key(&programs[i])) != NULL;
    if (!has_all)
        TRY(load_all(comm, device, programs, count, kernels));
    for (int i = 0; i < count; i++) {
        const uint64_t key = program_key(&programs[i]);
        Kernel *known = shared_kernel(key);
        if (known) {
            kernel_unload(kernels[i]);
            kernels[i] = known;
            known->users++;
        } else if (kernels[i]) {
            kernels[i]->key = key;
            kernels[i]->next = shared;
            shared = kernels[i];
        }
    }
    return OK;
}

void kernel_unload(Kernel *kernel)
{
    if (!kernel || --kernel->users > 0)
        return;
    for (Kernel **link = &shared; kernel->key && *link; link = &(*link)->next)
        if (*link == kernel) {
            *link = kernel->next;
            break;
        }
    if (kernel->module)
        driver.unload(kernel->module);
    free(kernel);
}

static Status submit(const Device *device, const Launch *launch, const void *function, int members,
                     const void *parameter)
{
    const Kernel *kernel = function;
    return driver_status(driver.launch(kernel->function, launch->blocks[0], launch->blocks[1],
                                       members, launch->threads[0], launch->threads[1], 1,
                                       (unsigned)launch->shared_bytes, device->stream, &parameter,
                                       NULL),
                         "launch", kernel);
}

Status kernel_launch(const Device *device, Kernel *kernel, Launch launch, const void *arguments)
{
    if (launch.shared_bytes > kernel->shared_bytes) {
        TRY(driver_status(driver.set_attribute(kernel->function, MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                               (int)launch.shared_bytes),
                          "give shared memory to", kernel));
        kernel->shared_bytes = launch.shared_bytes;
    }
    launch.submit = submit;
    *(device->member ? &launch.together : &launch.alone) = kernel;
    return device_launch(device, &launch, arguments);
}
