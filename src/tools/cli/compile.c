#include "platform/jit/binaries.h"
#include "platform/jit/cache.h"
#include "run/case/phrases.h"
#include "run/case/sweep.h"
#include "run/problem/gpu_model.h"
#include "tools/cli/cli.h"

#include <stdlib.h>

static Status list_programs(const Sweep *sweep, GpuModel gpu, Program *programs, int *count)
{
    for (int run = 0; run < sweep_run_count(sweep); run++) {
        Case settings;
        TRY(sweep_case(sweep, run, &settings));
        if (settle_path(&settings, gpu) != OK)
            printf("note: %s needs no kernels, since the fused path %s\n",
                   sweep_is_given(sweep) ? sweep_run_name(sweep, run) : "this case",
                   failure_message());
        if (!is_simulation(&settings) || settings.flow.path == PATH_LIBRARY)
            continue;
        PipelineSettings pipeline;
        TRY(flow_pipeline_settings(&settings.flow, &pipeline));
        for (int is_batched = 0; is_batched <= (sweep_run_count(sweep) > 1); is_batched++)
            *count += pipeline_programs(&pipeline, gpu, is_batched, programs + *count);
    }
    return OK;
}

static Status compile_runs(const Sweep *sweep, GpuModel gpu)
{
    Program *programs = calloc(sweep_run_count(sweep), 2 * sizeof(Program[MAX_PIPELINE_PROGRAMS]));
    int count = 0;
    CacheTally tally = {0};
    Status status =
        programs ? list_programs(sweep, gpu, programs, &count) : FAIL(FAILED, "out of host memory");
    if (status == OK)
        status = binaries_cache(programs, count, gpu.architecture, &tally);
    for (int i = 0; i < count; i++)
        free(programs[i].generated);
    free(programs);
    TRY(status);
    printf("compiled %d kernel%s for compute capability %d.%d; %d more %s already in %s\n",
           tally.compiled, plural(tally.compiled), gpu.architecture / 10, gpu.architecture % 10,
           tally.found, tally.found == 1 ? "was" : "were", cache_directory().text);
    return OK;
}

Status command_compile(Arguments arguments)
{
    const char *capability = NULL;
    const Option options[] = {{"--gpu", .text = &capability}};
    const char *path = NULL;
    Overrides overrides;
    GpuModel gpu;
    Sweep *sweep = NULL;
    TRY(take_options(&arguments, options, COUNT_OF(options)));
    TRY(take_case(arguments, &path, &overrides));
    if (find_gpu_model(capability, &gpu) != OK)
        return FAIL(BAD_INPUT, "%s%s", failure_message(),
                    capability ? "" : ". Name the GPU to compile for, as in --gpu 9.0");
    TRY(sweep_read(path, NULL, overrides, &sweep));
    const Status status = compile_runs(sweep, gpu);
    sweep_destroy(sweep);
    return status;
}
