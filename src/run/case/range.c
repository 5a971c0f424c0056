#include "run/case/range.h"

#include "run/case/numbers.h"

#include <inttypes.h>
#include <math.h>

enum { FROM, TO, COUNT, SPACING, PART_COUNT };
static const char *const PARTS[PART_COUNT] = {"from", "to", "count", "spacing"};

static Status find_parts(Node map, Node parts[PART_COUNT])
{
    for (int pair = 0; pair < node_count(map); pair++) {
        const char *word = node_text(node_key(map, pair));
        int part = 0;
        while (part < PART_COUNT && !same_word(word, PARTS[part]))
            part++;
        if (part == PART_COUNT)
            return FAIL(BAD_INPUT,
                        "it takes from, to, count and spacing, but not \"%.80s\". A value that is "
                        "a map goes in a list, as in [{...}]",
                        word);
        if (parts[part].yaml)
            return FAIL(BAD_INPUT, "%s is repeated", PARTS[part]);
        parts[part] = node_value(map, pair);
    }
    if (!parts[FROM].yaml || !parts[TO].yaml)
        return FAIL(BAD_INPUT, "it needs both from and to");
    if (parts[SPACING].yaml && !parts[COUNT].yaml)
        return FAIL(BAD_INPUT, "a spacing needs a count");
    return OK;
}

Node range_start(Node map)
{
    Node parts[PART_COUNT] = {0};
    return node_is_map(map) && find_parts(map, parts) == OK ? parts[FROM] : map;
}

static Status read_part(const Node *parts, int part, const Parameter *parameters, double *number)
{
    if (number_evaluate(node_text(parts[part]), parameters, number) == OK)
        return OK;
    if (!*node_text(parts[part]))
        return FAIL(BAD_INPUT, "%s must be one number", PARTS[part]);
    return FAIL(BAD_INPUT, "%s must be a number, or a formula of the parameters: %s", PARTS[part],
                failure_message());
}

static Status count_whole(const Node *parts, const Parameter *parameters, Range *range)
{
    int64_t *ends = range->whole_ends;
    for (int end = FROM; end <= TO; end++)
        if (whole_evaluate(node_text(parts[end]), parameters, &ends[end]) != OK)
            return FAIL(BAD_INPUT, "it needs a count, unless both ends are whole numbers");
    range->is_whole = true;
    range->count =
        (double)((uint64_t)MAX(ends[FROM], ends[TO]) - (uint64_t)MIN(ends[FROM], ends[TO])) + 1;
    return OK;
}

static Status read_numbers(const Node *parts, const Parameter *parameters, Range *range)
{
    const double *ends = range->ends;
    for (int end = FROM; end <= TO; end++)
        TRY(read_part(parts, end, parameters, &range->ends[end]));
    if (!parts[COUNT].yaml)
        return count_whole(parts, parameters, range);
    TRY(read_part(parts, COUNT, parameters, &range->count));
    if (range->count != floor(range->count) || range->count < 1 + (ends[FROM] != ends[TO]))
        return FAIL(BAD_INPUT, "count must be a whole number from 2 up, to hold both ends");
    range->is_log = same_word(node_text(parts[SPACING]), "log");
    if (parts[SPACING].yaml && !range->is_log && !same_word(node_text(parts[SPACING]), "linear"))
        return FAIL(BAD_INPUT, "spacing must be linear or log");
    if (range->is_log && !(MIN(ends[FROM], ends[TO]) > 0 || MAX(ends[FROM], ends[TO]) < 0))
        return FAIL(BAD_INPUT, "with spacing: log, it cannot reach or cross zero");
    return OK;
}

Status range_read(const Entry *axis, const Parameter *parameters, Range *range)
{
    Node parts[PART_COUNT] = {0};
    *range = (Range){.given = *axis};
    if (find_parts(axis->value, parts) == OK && read_numbers(parts, parameters, range) == OK)
        return OK;
    return REFUSE(axis->value, "sweep: the range of %s: %s", full_name(axis->key, axis->item).text,
                  failure_message());
}

Status range_check_run(const Range *range, const Case *settings)
{
    Range own;
    if (range_read(&range->given, settings->flow.physics.parameters, &own) == OK &&
        own.count == range->count && own.ends[FROM] == range->ends[FROM] &&
        own.ends[TO] == range->ends[TO])
        return OK;
    return REFUSE(range->given.value, "sweep: the range of %s depends on a parameter that is swept",
                  full_name(range->given.key, range->given.item).text);
}

/* Rounded to 15 digits, so that 0.3 and 0 are themselves and give their folders short names. */
static void print_between(const Range *range, int place, FILE *out)
{
    const long double from = range->ends[FROM];
    const long double to = range->ends[TO];
    const long double share = place / (long double)(range->count - 1);
    long double value = range->is_log ? from * powl(to / from, share) : from + (to - from) * share;
    if (!range->is_log && value != 0) {
        const long double largest = MAX(fabsl(from), fabsl(to));
        const long double unit = powl(10, floorl(log10l(largest)) + 1 - DBL_DIG);
        value = roundl(value / unit) * unit + 0; /* never -0 */
    }
    fprintf(out, "%.*Lg", DBL_DIG, value);
}

static void print_value(const Range *range, int place, FILE *out)
{
    const int64_t *whole = range->whole_ends;
    if (range->is_whole)
        fprintf(out, "%" PRId64, whole[FROM] + (whole[TO] > whole[FROM] ? place : -place));
    else if (place == 0 || place == range->count - 1)
        number_print(range->ends[place == 0 ? FROM : TO], out);
    else
        print_between(range, place, out);
}

Status range_list(const Range *range, Document *list)
{
    char *text = NULL;
    size_t size = 0;
    *list = (Document){0};
    FILE *out = open_memstream(&text, &size);
    for (int line = 1; out && line < node_line(range->given.value); line++)
        fputc('\n', out); /* so that a value which its key refuses has the range's line */
    for (int place = 0; out && place < range->count; place++) {
        fputs(place == 0 ? "[" : ", ", out);
        print_value(range, place, out);
    }
    if (out)
        fputc(']', out);
    const Status status = out && fclose(out) == 0
                              ? document_parse(range->given.value.document->file, text, list)
                              : FAIL(FAILED, "out of host memory for a sweep's range");
    free(text);
    return status;
}
