#include "platform/base/gpu_choice.h"
#include "tools/cli/cli.h"
#include "tools/health/health.h"

#include <stdlib.h>
#include <string.h>

static Status read_settings(Arguments arguments, HealthSettings *settings)
{
    TRY(take_options(&arguments, NULL, 0));
    return health_settings_read((Overrides){arguments.words, arguments.count}, settings);
}

Status command_devices(Arguments arguments)
{
    /* LAPACK is timed on one core, as a rank has, unless the user has said otherwise. */
    setenv("OMP_NUM_THREADS", "1", 0);
    HealthSettings settings = {0};
    Device device;
    Status status = read_settings(arguments, &settings);
    status = launch_on_device(status, settings.roundtrip.device, &device);
    if ((status != OK || *device.warning) && blames_driver(failure_message()))
        status = FAILED;
    if (status == BAD_INPUT && strstr(failure_message(), "no GPU here"))
        set_failure_message("%s\n  Run a CUDA build of Whorl on a GPU node, as with srun "
                            "--gpus-per-node=4, or give device=cpu to check the CPU.",
                            failure_message());
    if (status == OK)
        status = health_check(MPI_COMM_WORLD, &device, &settings, stdout);
    device_close(&device);
    return status;
}
