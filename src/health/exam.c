#include "health/exam.h"

#include <string.h>

/* A GPU's first run also loads the code. */
static const int RUNS[] = {[CPU] = 2, [GPU] = 4};

static Status time_once(const Device *device, const Trial *trial, Mark *start, Mark *end,
                        double *seconds)
{
    TRY(trial->reset ? trial->reset(trial->context)
                     : device_zero(device, trial->result, trial->bytes));
    TRY(mark_set(device, start));
    TRY(trial->work(trial->context));
    TRY(mark_set(device, end));
    TRY(mark_wait(device, end));
    return mark_seconds(device, start, end, seconds);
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
static Status repeat(Exam *exam, const Trial *trial, Mark *start, Mark *end, Finding *finding)
{
    const Device *device = exam->run.device;
    char *piece = pool_take_host(&exam->pool, TRIAL_BYTES);
    TRY(exam->pool.status);
    for (int run = 0; run < RUNS[device->kind]; run++) {
        double seconds = 0;
        TRY(time_once(device, trial, start, end, &seconds));
        finding->figures[SECONDS] = fmin(finding->figures[SECONDS], seconds);
        TRY(run == 0 ? device_copy_now(device, trial->copy, trial->result, trial->bytes)
                     : compare_with_first(device, trial, piece, finding));
    }
    return OK;
}

Status trial_run(Exam *exam, const Trial *trial, Finding *finding)
{
    const Device *device = exam->run.device;
    Mark *start = NULL;
    Mark *end = NULL;
    Status status = mark_create(device, &start);
    if (status == OK)
        status = mark_create(device, &end);
    if (status == OK)
        status = repeat(exam, trial, start, end, finding);
    mark_destroy(device, start);
    mark_destroy(device, end);
    return status;
}
