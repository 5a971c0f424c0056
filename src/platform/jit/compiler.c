#include "platform/jit/compiler.h"

#ifdef WHORL_HAS_CUDA

#include "platform/base/files.h"

#include <dlfcn.h>
#include <nvrtc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* NVRTC has the functions of C's library built in, but none of its headers. */
static const char *const C_HEADERS[][2] = {
    {"math.h", ""},
    {"stdbool.h", ""},
    {"stddef.h", ""},
    {"stdint.h", "typedef long int64_t; typedef unsigned long uint64_t; typedef unsigned uint32_t;"
                 "typedef int int32_t; typedef unsigned short uint16_t;"},
};

static Status nvrtc_status(nvrtcResult result, const char *call)
{
    return result == NVRTC_SUCCESS ? OK : FAIL(FAILED, "%s: %s", call, nvrtcGetErrorString(result));
}

#define NVRTC(call) nvrtc_status(call, #call)

int64_t compiler_version(void)
{
    int major = 0;
    int minor = 0;
    nvrtcVersion(&major, &minor);
    return 1000 * major + 10 * minor;
}

/* NVRTC opens this library by its bare name, for which our RUNPATH does not count. It lies beside
 * NVRTC's own, and is found once it is loaded. If it is missing, NVRTC says so. */
static void load_builtins(void)
{
    int major = 0;
    int minor = 0;
    nvrtcVersion(&major, &minor);
    Dl_info nvrtc;
    if (dladdr(__extension__(void *) nvrtcVersion, &nvrtc)) {
        const FilePath folder = parent_path(nvrtc.dli_fname);
        dlopen(file_path("%s/libnvrtc-builtins.so.%d.%d", folder.text, major, minor).text,
               RTLD_LAZY);
    }
}

/* The newest architecture that the compiler knows and that such a GPU can run. */
static Status find_target(int architecture, int *target)
{
    int count = 0;
    TRY(NVRTC(nvrtcGetNumSupportedArchs(&count)));
    int known[count];
    TRY(NVRTC(nvrtcGetSupportedArchs(known)));
    *target = 0;
    for (int i = 0; i < count && known[i] <= architecture; i++)
        *target = known[i];
    if (*target == 0)
        return FAIL(BAD_INPUT, "this CUDA Toolkit needs a compute capability of %d.%d, not %d.%d",
                    known[0] / 10, known[0] % 10, architecture / 10, architecture % 10);
    return OK;
}

static Status create(const Program *program, nvrtcProgram *created)
{
    const Sources *sources = program->sources;
    const int count = sources->count + COUNT_OF(C_HEADERS);
    const char *names[count];
    const char *texts[count];
    for (int i = 0; i < count; i++) {
        names[i] = i < sources->count ? sources->names[i] : C_HEADERS[i - sources->count][0];
        texts[i] = i < sources->count ? sources->texts[i] : C_HEADERS[i - sources->count][1];
    }
    const char *generated = program->generated ? program->generated : "";
    char *text = malloc(strlen(generated) + sizeof program->text);
    if (!text)
        return FAIL(FAILED, "out of host memory for the kernel %s", program->name);
    sprintf(text, "%s%s", generated, program->text);
    const Status status =
        NVRTC(nvrtcCreateProgram(created, text, program->name, count, texts, names));
    free(text);
    return status;
}

static Status explain(nvrtcProgram created, const Program *program, nvrtcResult result)
{
    size_t size = 0;
    nvrtcGetProgramLogSize(created, &size);
    char *log = calloc(size + 1, 1);
    if (log)
        nvrtcGetProgramLog(created, log);
    set_failure_message("NVRTC cannot compile %s: %s\n%.1200s", program->name,
                        nvrtcGetErrorString(result), log ? log : "");
    free(log);
    return FAILED;
}

static Status build(nvrtcProgram created, const Program *program, int architecture, Binary *binary)
{
    int target = 0;
    TRY(find_target(architecture, &target));
    const bool is_native = target == architecture;
    char machine[48];
    snprintf(machine, sizeof machine, "--gpu-architecture=%s_%d", is_native ? "sm" : "compute",
             target);
    const char *const options[] = {machine, "--std=c++17", "--device-as-default-execution-space",
                                   "--fmad=false"};
    const nvrtcResult result = nvrtcCompileProgram(created, COUNT_OF(options), options);
    if (result != NVRTC_SUCCESS)
        return explain(created, program, result);
    TRY(NVRTC((is_native ? nvrtcGetCUBINSize : nvrtcGetPTXSize)(created, &binary->size)));
    binary->bytes = malloc(binary->size);
    if (!binary->bytes)
        return FAIL(FAILED, "out of host memory for the kernel %s", program->name);
    return NVRTC((is_native ? nvrtcGetCUBIN : nvrtcGetPTX)(created, binary->bytes));
}

Status compile(const Program *program, int architecture, Binary *binary)
{
    *binary = (Binary){0};
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_builtins);
    nvrtcProgram created = NULL;
    TRY(create(program, &created));
    const Status status = build(created, program, architecture, binary);
    nvrtcDestroyProgram(&created);
    return status;
}

#else

int64_t compiler_version(void)
{
    return 0;
}

Status compile(const Program *program, int architecture, Binary *binary)
{
    (void)architecture;
    *binary = (Binary){0};
    return FAIL(BAD_INPUT, "cannot compile %s: this Whorl was built without CUDA", program->name);
}

#endif
