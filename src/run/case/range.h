/* A swept key's values as a range, such as {from: 10, to: 1000, count: 9, spacing: log}. */
#pragma once

#include "run/case/given.h"

typedef struct {
    Entry given;
    double ends[2];
    double count; /* it may be far more than a sweep can take */
    bool is_log;
    bool is_whole; /* without a count, it has every whole number between its ends */
    int64_t whole_ends[2];
} Range;

Status range_read(const Entry *axis, const Parameter *parameters, Range *range);
/* Its first value, as it was typed. */
Node range_start(Node map);
/* The list that a user could have typed in its place. Release the document even if this fails. */
Status range_list(const Range *range, Document *list);
/* Refuses a run whose parameters would give the range other ends. */
Status range_check_run(const Range *range, const Case *settings);
