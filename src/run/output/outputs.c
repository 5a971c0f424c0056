#include "run/output/outputs.h"

#include "platform/base/ranks.h"
#include "run/output/checkpoints.h"
#include "run/output/pending.h"
#include "run/output/records.h"
#include "run/output/schedule.h"
#include "run/output/series.h"

/* The checkpoint counts as the output after the last writer. */
#define CHECKPOINT writer_count

static double interval(const Case *settings, int output)
{
    if (output == CHECKPOINT)
        return settings->output.checkpoint_every;
    if (!writer_applies(output, settings))
        return NEVER;
    return *(const double *)((const char *)settings + writers[output]->every);
}

Bytes outputs_bytes(const Case *settings, DeviceKind device, int ranks)
{
    /* Checkpoints carry the averages, also through a launch that takes no statistics. */
    Bytes all = averages_bytes(&settings->output.quantities.averages, &settings->flow.grid, ranks);
    all.host += piece_bytes;
    for (int i = 0; i < writer_count; i++) {
        if (!writers[i]->bytes || interval(settings, i) == NEVER)
            continue;
        const Bytes own = writers[i]->bytes(settings, device, ranks);
        all.device += own.device;
        all.host += own.host;
    }
    return all;
}

Status outputs_init(Outputs *outputs, const Case *settings, Flow *flow, Particles *particles,
                    const Directory *directory)
{
    *outputs = (Outputs){.comm = flow->comm,
                         .settings = settings,
                         .log = flow->log,
                         .directory = directory,
                         .flow = flow,
                         .families = particles,
                         .checkpoint_step = -1};
    for (int i = 0; i < writer_count; i++) {
        outputs->written[i].last_step = -1;
        outputs->files[i] = &writers[i]->files;
    }
    const Names *averaged = &settings->output.quantities.averages;
    return directory ? averages_open(&outputs->averages, flow, averaged) : OK;
}

void outputs_plan(Outputs *outputs)
{
    const double end = outputs->settings->time.end;
    outputs->end = outputs->flow->now.time < end ? end : HUGE_VAL;
    for (int output = 0; output <= CHECKPOINT; output++)
        outputs->next[output] =
            next_multiple(interval(outputs->settings, output), outputs->flow->now.time);
}

Status outputs_prepare(Outputs *outputs, const char *case_text, size_t buffer_bytes)
{
    outputs->case_text = case_text;
    outputs->spool = spool_create(outputs->flow->device, buffer_bytes);
    TRY(agree(outputs->comm, outputs->spool ? OK : FAIL(FAILED, "out of host memory")));
    for (int i = 0; i < writer_count; i++)
        if (outputs->directory && writers[i]->prepare)
            TRY(writers[i]->prepare(outputs));
    return OK;
}

Status outputs_open(Outputs *outputs)
{
    for (int i = 0; i < writer_count; i++)
        if (outputs->directory)
            TRY(writers[i]->roll_back(outputs, i));
    outputs->first_step = outputs->flow->now.steps;
    outputs_plan(outputs);
    return OK;
}

void outputs_close(Outputs *outputs)
{
    spool_destroy(outputs->spool);
    for (int i = 0; i < writer_count; i++)
        if (outputs->directory && writers[i]->close)
            writers[i]->close(outputs);
    averages_close(&outputs->averages);
}

double outputs_landing(const Outputs *outputs)
{
    return next_landing(outputs->next, CHECKPOINT + 1, outputs->end);
}

/* Steps still land on the times that are skipped, so output.from leaves the flow's bits alone. */
static bool is_skipped(const Outputs *outputs, int output)
{
    const double time = outputs->flow->now.time;
    const double from = outputs->settings->output.from;
    return output != CHECKPOINT && writers[output] != &series_writer &&
           writers[output] != &particles_writer && time < from && !same_time(time, from);
}

/* Steps land on the time at which a family is released. */
static bool is_release(const Outputs *outputs, int output)
{
    const ParticleFamily *families = outputs->settings->particles;
    if (output == CHECKPOINT || writers[output] != &particles_writer)
        return false;
    for (int i = 0; i < particle_family_count(families); i++)
        if (same_time(families[i].from, outputs->flow->now.time))
            return true;
    return false;
}

static bool is_due(const Outputs *outputs, int output)
{
    const FlowTime *now = &outputs->flow->now;
    const double every = interval(outputs->settings, output);
    if (every == NEVER || is_skipped(outputs, output))
        return false;
    if (now->time >= outputs->end || now->time == outputs->settings->time.end)
        return true;
    if (now->steps == 0)
        return output != CHECKPOINT;
    if (every == EVERY_STEP || is_release(outputs, output))
        return true;
    /* A checkpoint lacks a record of its own step if that failed, or if the interval was another.
     */
    if (now->steps == outputs->first_step)
        return is_multiple(every, now->time);
    return now->time >= outputs_landing(outputs) && same_time(outputs->next[output], now->time);
}

Status outputs_write_due(Outputs *outputs)
{
    TRY(require_no_loss(outputs));
    for (int i = 0; i < writer_count; i++)
        if (is_due(outputs, i))
            TRY(write_record(outputs, i));
    if (is_due(outputs, CHECKPOINT))
        TRY(begin_checkpoint(outputs));
    if (outputs->flow->now.time >= outputs_landing(outputs))
        outputs_plan(outputs);
    return OK;
}

void outputs_forget_state(Outputs *outputs)
{
    outputs->checkpoint_step = -1;
}

void outputs_report(const Outputs *outputs, Report *report)
{
    series_report(outputs, report);
    report_timer(report, "means", outputs->spent.means);
    for (int i = 0; i < writer_count; i++)
        if (writer_applies(i, outputs->settings))
            report_timer(report, writers[i]->name, outputs->spent.writers[i]);
    report_timer(report, "checkpoints", outputs->spent.checkpoints);
}
