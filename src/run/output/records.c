#include "run/output/records.h"

#include "platform/base/clock.h"
#include "run/output/pending.h"
#include "solver/flow/diagnostics.h"

const Writer *const writers[] = {&series_writer, &snapshot_writer, &statistics_writer,
                                 &slices_writer, &particles_writer};
const int writer_count = COUNT_OF(writers);

_Static_assert(COUNT_OF(writers) <= MAX_WRITERS, "raise MAX_WRITERS");

bool writer_applies(int writer, const Case *settings)
{
    return !writers[writer]->applies || writers[writer]->applies(settings);
}

Status measure_means(Outputs *outputs)
{
    const double began = clock_seconds();
    const Status status = flow_measure(outputs->flow);
    outputs->spent.means += clock_seconds() - began;
    return status;
}

static Status noting_failure(Outputs *outputs, Status status)
{
    outputs->writer_failed |= status != OK;
    return status;
}

Status write_record(Outputs *outputs, int writer)
{
    const int64_t steps = outputs->flow->now.steps;
    Written *written = &outputs->written[writer];
    if (written->last_step == steps)
        return OK;
    TRY(measure_means(outputs));
    if (writers[writer]->files.in_background)
        TRY(publish_pending(outputs));
    const double began = clock_seconds();
    if (outputs->directory)
        TRY(noting_failure(outputs, writers[writer]->write(outputs, writer)));
    outputs->checkpoint_step = -1; /* one that this launch resumed from does not count the record */
    *written = (Written){written->records + 1, steps};
    if (writers[writer] == &series_writer)
        flow_end_row(outputs->flow);
    outputs->spent.writers[writer] += clock_seconds() - began;
    return OK;
}

Status sync_records(Outputs *outputs)
{
    for (int i = 0; i < writer_count; i++)
        if (outputs->directory && writers[i]->sync)
            TRY(noting_failure(outputs, writers[i]->sync(outputs)));
    return OK;
}

void salvage_records(Outputs *outputs)
{
    for (int i = 0; i < writer_count; i++) {
        Written *written = &outputs->written[i];
        if (writers[i]->sync && writers[i]->sync(outputs) != OK &&
            written->last_step == outputs->flow->now.steps)
            *written = (Written){written->records - 1, -1};
    }
}

Status finish_records(Outputs *outputs)
{
    Status status = OK;
    for (int i = 0; i < writer_count; i++)
        if (writers[i]->finish && writers[i]->finish(outputs, i) != OK)
            status = FAILED;
    return status;
}
