#include "run/output/checkpoints.h"

#include "platform/base/clock.h"
#include "run/output/averages.h"
#include "run/output/flow_contents.h"
#include "run/output/pending.h"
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

static Status fill_checkpoint(Outputs *outputs, const char *path, Output *output)
{
    CheckpointContents contents;
    list_checkpoint_contents(outputs, &contents);
    output_keep_additions(output, directory_file(outputs->directory, PREVIOUS_CHECKPOINT_FILE).text,
                          edited_path(path).text, outputs->log);
    TRY(output_use_spool(output, outputs->spool));
    TRY(checkpoint_write(output, &contents));
    return output_flush(output);
}

static Status write_checkpoint(Outputs *outputs, double began)
{
    const FilePath path = directory_file(outputs->directory, CHECKPOINT_FILE);
    Output *output = NULL;
    Status status =
        output_create(outputs->comm, path.text, "checkpoint", outputs->case_text, &output);
    if (status == OK)
        status = fill_checkpoint(outputs, path.text, output);
    if (status != OK)
        return output_close(output, status, NULL);
    outputs->checkpoint.output = output;
    outputs->checkpoint.began = began;
    outputs->checkpoint_step = outputs->flow->now.steps;
    outputs->spent.checkpoints += clock_seconds() - began;
    if (!outputs->case_is_unsaved)
        return OK;
    TRY(publish_pending(outputs));
    return save_case(outputs);
}

Status begin_checkpoint(Outputs *outputs)
{
    if (!outputs->directory || outputs->checkpoint_step == outputs->flow->now.steps)
        return OK;
    TRY(require_no_loss(outputs));
    TRY(measure_means(outputs));
    if (outputs->checkpoint.output)
        TRY(publish_pending(outputs));
    const double began = clock_seconds();
    TRY(sync_records(outputs));
    return write_checkpoint(outputs, began);
}

Status save_checkpoint(Outputs *outputs)
{
    TRY(begin_checkpoint(outputs));
    return publish_pending(outputs);
}

Status salvage_checkpoint(Outputs *outputs)
{
    if (outputs->checkpoint_step == outputs->flow->now.steps)
        return OK;
    TRY(measure_means(outputs));
    salvage_records(outputs);
    TRY(write_checkpoint(outputs, clock_seconds()));
    return publish_pending(outputs);
}
