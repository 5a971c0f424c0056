#include "cli/cli.h"
#include "run/sweep.h"

typedef struct {
    Study *study;
    Case first;
    SweepOptions sweep;
    bool fresh;
} Request;

static Status read_request(Arguments arguments, Request *request)
{
    const Option options[] = {
        {"--fresh", .flag = &request->fresh},
        {"--group-size", .whole = &request->sweep.group_size, .least = 1},
        {"--index", .whole = &request->sweep.index, .least = 0},
    };
    const char *path = NULL;
    Overrides overrides;
    TRY(take_options(&arguments, options, COUNT_OF(options)));
    TRY(take_case(arguments, &path, &overrides));
    TRY(study_read(path, overrides, &request->study));
    const SweepOptions *sweep = &request->sweep;
    if (!study_is_sweep(request->study) && (sweep->group_size > 0 || sweep->index != ALL_RUNS))
        return FAIL(BAD_INPUT, "%s is for a sweep, but %s has none",
                    sweep->group_size > 0 ? "--group-size" : "--index", path);
    return study_case(request->study, 0, &request->first);
}

static Status run_request(const Request *request, Device *device)
{
    Room room;
    TRY(room_measure(MPI_COMM_WORLD, device, &room));
    const Run run = {.comm = MPI_COMM_WORLD,
                     .device = device,
                     .room = &room,
                     .settings = &request->first,
                     .fresh = request->fresh};
    if (study_is_sweep(request->study))
        return run_sweep(&run, request->study, request->sweep);
    return run_case(&run);
}

Status command_run(Arguments arguments)
{
    Request request = {.sweep.index = ALL_RUNS};
    Device device;
    Status status = read_request(arguments, &request);
    status = launch_on_device(status, request.first.device, &device);
    if (status == OK)
        status = run_request(&request, &device);
    device_close(&device);
    study_destroy(request.study);
    return status;
}
