#include "run/output/checkpoints.h"

#include "platform/base/clock.h"
#include "run/output/averages.h"
#include "run/output/flow_contents.h"
#include "run/output/records.h"

void list_checkpoint_contents(Outputs *outputs, CheckpointContents *contents)
{
    list_flow_contents(outputs->flow, outputs->families, contents);
    list_averages(outputs, contents);
    const Array pair = {INTEGER_VALUES, DOUBLE, 1, {2}};
    for (int i = 0; i < writer_count; i++)
        if (writer_applies(i, outputs->settings))
            contents_add_list(contents, file_path("written/%s", writers[i]->name).text,
                              "written/entry", pair, &outputs->written[i]);
}

Status save_case(Outputs *outputs)
{
    if (outputs->case_is_unsaved)
        TRY(directory_save_case(outputs->directory, outputs->case_text, outputs->log));
    outputs->case_is_unsaved = false;
    return OK;
}

static Status write_checkpoint(Outputs *outputs)
{
    CheckpointContents contents;
    list_checkpoint_contents(outputs, &contents);
    TRY(checkpoint_write(outputs->comm, &contents, outputs->case_text,
                         directory_file(outputs->directory, CHECKPOINT_FILE).text,
                         directory_file(outputs->directory, PREVIOUS_CHECKPOINT_FILE).text,
                         outputs->log));
    outputs->checkpoint_step = outputs->flow->now.steps;
    return save_case(outputs);
}

Status save_checkpoint(Outputs *outputs)
{
    if (!outputs->directory || outputs->checkpoint_step == outputs->flow->now.steps)
        return OK;
    TRY(measure_means(outputs));
    const double began = clock_seconds();
    TRY(sync_records(outputs));
    TRY(write_checkpoint(outputs));
    const double seconds = clock_seconds() - began;
    outputs->spent.checkpoints += seconds;
    outputs->spent.longest_checkpoint = MAX(outputs->spent.longest_checkpoint, seconds);
    return OK;
}

Status salvage_checkpoint(Outputs *outputs)
{
    if (outputs->checkpoint_step == outputs->flow->now.steps)
        return OK;
    TRY(measure_means(outputs));
    salvage_records(outputs);
    return write_checkpoint(outputs);
}
