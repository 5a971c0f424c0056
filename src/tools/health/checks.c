#include "tools/health/checks.h"

#include <string.h>

/* A GPU's first run also loads the code. */
static const int RUNS[] = {[CPU] = 2, [GPU] = 4};

static Status time_once(const Device *device, const Trial *trial, Event *start, Event *end,
                        double *seconds)
{
    TRY(trial->reset ? trial->reset(trial->context)
                     : device_zero(device, trial->result, trial->bytes));
    TRY(event_record(device, start));
    TRY(trial->work(trial->context));
    TRY(event_record(device, end));
    TRY(event_wait(device, end));
    return event_seconds(device, start, end, seconds);
}

static Status compare_with_first(const Device *device, const Trial *trial, char *piece,
                                 Finding *finding)
{
    for (size_t done = 0; done < trial->bytes; done += TRIAL_BYTES) {
        const size_t bytes = MIN(TRIAL_BYTES, trial->bytes - done);
        TRY(device_copy_now(device, piece, (char *)trial->result + done, bytes));
        if (memcmp(piece, (char *)trial->copy + done, bytes) != 0)
            finding_fault(finding, "the result changes between repeats");
    }
    return OK;
}

/* It goes on after a fault, since other ranks may take part in the work. */
static Status repeat(Checker *checker, const Trial *trial, Event *start, Event *end,
                     Finding *finding)
{
    const Device *device = checker->run.device;
    char *piece = pool_take_host(&checker->pool, TRIAL_BYTES);
    TRY(checker->pool.status);
    for (int run = 0; run < RUNS[device->kind]; run++) {
        double seconds = 0;
        TRY(time_once(device, trial, start, end, &seconds));
        finding->figures[SECONDS] = fmin(finding->figures[SECONDS], seconds);
        TRY(run == 0 ? device_copy_now(device, trial->copy, trial->result, trial->bytes)
                     : compare_with_first(device, trial, piece, finding));
    }
    return OK;
}

Status trial_run(Checker *checker, const Trial *trial, Finding *finding)
{
    const Device *device = checker->run.device;
    Event *start = NULL;
    Event *end = NULL;
    Status status = event_create(device, &start);
    if (status == OK)
        status = event_create(device, &end);
    if (status == OK)
        status = repeat(checker, trial, start, end, finding);
    event_destroy(device, start);
    event_destroy(device, end);
    return status;
}
