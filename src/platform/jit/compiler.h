/* NVRTC, which needs no GPU. Without CUDA in the build, compiling is BAD_INPUT. */
#pragma once

#include "platform/base/status.h"
#include "platform/jit/program.h"

/* Machine code, or PTX for a GPU that is newer than the compiler. Free `bytes`. */
typedef struct {
    char *bytes;
    size_t size;
} Binary;

/* As in 13000. It changes whenever the same program might compile differently. */
int64_t compiler_version(void);

/* From any thread. `architecture` is a compute capability, as in 90. */
Status compile(const Program *program, int architecture, Binary *binary);
