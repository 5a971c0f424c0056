#include "formats/history.h"

#include "base/clock.h"
#include "hdf/input.h"
#include "hdf/output.h"

#include <stdlib.h>
#include <string.h>

enum { BUFFER_BYTES = 32 << 20, REST_PER_SAVE = 20 };

static int64_t capacity(const Sample *sample)
{
    return MAX(BUFFER_BYTES / (sample->width * (int64_t)sizeof(double)), 1);
}

size_t history_bytes(const Sample *sample)
{
    /* As much again carries the old file's samples over. */
    return 2 * capacity(sample) * sample->width * sizeof(double);
}

static Array array_of(const Quantity *quantity, int64_t samples)
{
    Array array = {.kind = REAL_VALUES, .precision = DOUBLE};
    if (!quantity->is_axis)
        array.n[array.axes++] = samples;
    for (int axis = 0; axis < QUANTITY_AXES && quantity->shape.n[axis] > 0; axis++)
        array.n[array.axes++] = quantity->shape.n[axis];
    return array;
}

static double *waiting_values(const History *history, const Quantity *quantity)
{
    return history->buffer + quantity->offset * capacity(history->sample);
}

/* The file as it is, which may hold more samples than are to be kept. */
typedef struct {
    Input *input; /* NULL if there is none */
    int64_t samples;
} Old;

static Status open_old(const History *history, Old *old)
{
    *old = (Old){0};
    if (history->saved == 0 || !file_exists(history->path.text))
        return OK;
    Array times;
    TRY(input_open(history->path.text, &old->input));
    TRY(input_array(old->input, "time", &times));
    old->samples = times.n[0];
    return OK;
}

/* Copies the first `count` entries of a dataset's first axis. */
static Status carry_over(const History *history, const Old *old, const Quantity *quantity,
                         int64_t count, Output *output)
{
    const Array array = array_of(quantity, old->samples);
    const int64_t depth = quantity->is_axis ? count : MIN(capacity(history->sample), count);
    Part part = {.values = calloc(array_values(&array) / array.n[0] * depth, sizeof(double))};
    Status status = part.values ? OK : FAIL(FAILED, "out of host memory for %s", quantity->name);
    for (; status == OK && part.first < count; part.first += depth) {
        part.count = MIN(depth, count - part.first);
        status = input_read(old->input, quantity->name, &array, &part);
        if (status == OK)
            status = output_write(output, quantity->name, DOUBLE, &part);
    }
    free(part.values);
    return status;
}

static Status write_quantity(const History *history, const Old *old, const Quantity *quantity,
                             Output *output)
{
    const Array array = array_of(quantity, history->saved + history->waiting);
    double *waiting = waiting_values(history, quantity);
    if (history->saved == 0)
        return output_whole(output, quantity->name, &array, waiting);
    /* A file that another release began keeps to the quantities that it has. */
    if (!input_has(old->input, quantity->name))
        return OK;
    TRY(output_define(output, quantity->name, &array));
    if (quantity->is_axis)
        return carry_over(history, old, quantity, quantity->size, output);
    TRY(carry_over(history, old, quantity, history->saved, output));
    const Part part = {.values = waiting, .first = history->saved, .count = history->waiting};
    return output_write(output, quantity->name, DOUBLE, &part);
}

static Status rewrite(History *history, const Old *old)
{
    const double began = clock_seconds();
    Output *output = NULL;
    Status status =
        output_create(MPI_COMM_SELF, history->path.text, "statistics", history->case_text, &output);
    for (int i = 0; status == OK && i < history->sample->count; i++)
        status = write_quantity(history, old, &history->sample->quantities[i], output);
    TRY(output_close(output, status, NULL));
    history->saved += history->waiting;
    history->waiting = 0;
    history->next_save = clock_seconds() + REST_PER_SAVE * (clock_seconds() - began);
    return OK;
}

Status history_save(History *history)
{
    if (history->waiting == 0)
        return OK;
    Old old;
    Status status = open_old(history, &old);
    if (status == OK) {
        history->saved = MIN(history->saved, old.samples); /* a user may have moved it away */
        status = rewrite(history, &old);
    }
    input_close(old.input);
    return status == OK ? OK : FAILED;
}

Status history_append(History *history)
{
    const Sample *sample = history->sample;
    for (int i = 0; i < sample->count; i++) {
        const Quantity *quantity = &sample->quantities[i];
        memcpy(waiting_values(history, quantity) + history->waiting * quantity->size,
               sample->values + quantity->offset, quantity->size * sizeof(double));
    }
    history->waiting++;
    const bool is_due =
        history->waiting == capacity(sample) || clock_seconds() >= history->next_save;
    return is_due ? history_save(history) : OK;
}

/* A save would give damaged values a checksum that fits them. */
static Status verify(const Old *old, const Quantity *quantity)
{
    if (!input_has(old->input, quantity->name))
        return OK;
    const Array array = array_of(quantity, old->samples);
    Scan scan;
    TRY(input_matches(old->input, quantity->name, &array, &scan.array));
    TRY(input_scan(MPI_COMM_SELF, old->input, quantity->name, &scan));
    if (scan.checksum_matches)
        return OK;
    return FAIL(BAD_INPUT, "%s: /%s does not match its checksum", input_path(old->input),
                quantity->name);
}

static Status roll_back(History *history, const Old *old, double time)
{
    for (int i = 0; old->input && i < history->sample->count; i++)
        TRY(verify(old, &history->sample->quantities[i]));
    const Array times = {REAL_VALUES, DOUBLE, 1, {old->samples}};
    for (history->saved = MIN(history->saved, old->samples); history->saved > 0; history->saved--) {
        double last = 0;
        const Part part = {.values = &last, .first = history->saved - 1, .count = 1};
        TRY(input_read(old->input, "time", &times, &part));
        if (last <= time)
            break;
    }
    if (history->saved == 0)
        return remove_file(history->path.text);
    return history->saved < old->samples ? rewrite(history, old) : OK;
}

Status history_open(History *history, int64_t count, double time)
{
    const Sample *sample = history->sample;
    if (!history->buffer)
        history->buffer = calloc(capacity(sample) * sample->width, sizeof(double));
    if (!history->buffer)
        return FAIL(FAILED, "out of host memory for %s", history->path.text);
    history->saved = count;
    Old old;
    Status status = open_old(history, &old);
    if (status == OK)
        status = roll_back(history, &old, time);
    input_close(old.input);
    return status;
}

void history_close(History *history)
{
    free(history->buffer);
    *history = (History){0};
}
