/* Words, numbers and formulas: how each is read, checked and written. */
#include "run/case/types.h"
#include "run/case/numbers.h"

#include <inttypes.h>
#include <string.h>

static Status read_word(const Key *key, Node value, void *member)
{
    for (int word = 0; word < key->word_count; word++) {
        if (key->words[word] && same_word(node_text(value), key->words[word])) {
            *(int *)member = word;
            return OK;
        }
    }
    return refuse_value(key, value);
}

static void write_word(const Key *key, const void *member, FILE *out)
{
    fputs(key->words[*(const int *)member], out);
}

const Type word_type = {"", .read = read_word, .write = write_word};

static Status read_signed_share(const Key *key, Node value, void *member)
{
    TRY(read_number(key, value, member));
    return fabs(*(double *)member) <= 1 ? OK : refuse_value(key, value);
}

static Status read_non_negative(const Key *key, Node value, void *member)
{
    TRY(read_number(key, value, member));
    return *(double *)member >= 0 ? OK : refuse_value(key, value);
}

static Status read_positive(const Key *key, Node value, void *member)
{
    TRY(read_non_negative(key, value, member));
    return *(double *)member > 0 ? OK : refuse_value(key, value);
}

static void write_number(const Key *key, const void *member, FILE *out)
{
    (void)key;
    number_print(*(const double *)member, out);
}

const Type number_type = {"a number", .read = read_number, .write = write_number};
const Type signed_share_type = {"a number from -1 to 1", .read = read_signed_share,
                                .write = write_number};
const Type non_negative_type = {"a number from 0 up", .read = read_non_negative,
                                .write = write_number};
const Type positive_type = {"a positive number", .read = read_positive, .write = write_number};

static const struct {
    const char *word;
    double value;
} intervals[] = {{"never", NEVER}, {"step", EVERY_STEP}, {"ends", ENDS_ONLY}};

static Status read_interval(const Key *key, Node value, void *member)
{
    for (int i = 0; i < COUNT_OF(intervals); i++) {
        if (same_word(node_text(value), intervals[i].word)) {
            *(double *)member = intervals[i].value;
            return OK;
        }
    }
    return read_positive(key, value, member);
}

static void write_interval(const Key *key, const void *member, FILE *out)
{
    for (int i = 0; i < COUNT_OF(intervals); i++) {
        if (*(const double *)member == intervals[i].value) {
            fputs(intervals[i].word, out);
            return;
        }
    }
    write_number(key, member, out);
}

const Type interval_type = {"a positive time, step, ends or never", .read = read_interval,
                            .write = write_interval};

static Status read_whole(const Key *key, Node value, void *member)
{
    return read_whole_in(key, value, 0, INT64_MAX, member);
}

static void write_whole(const Key *key, const void *member, FILE *out)
{
    (void)key;
    fprintf(out, "%" PRId64, *(const int64_t *)member);
}

const Type whole_type = {"a whole number from 0 up", .read = read_whole, .write = write_whole};

static Status read_truth(const Key *key, Node value, void *member)
{
    static const char *const WORDS[] = {"false", "true", "no", "yes", "off", "on"};
    for (int i = 0; i < COUNT_OF(WORDS); i++) {
        if (same_word(node_text(value), WORDS[i])) {
            *(bool *)member = i % 2;
            return OK;
        }
    }
    return refuse_value(key, value);
}

static void write_truth(const Key *key, const void *member, FILE *out)
{
    (void)key;
    fputs(*(const bool *)member ? "true" : "false", out);
}

const Type truth_type = {"true or false", .read = read_truth, .write = write_truth};

/* A formula may go over several lines, and is kept as one. */
static Status read_formula(const Key *key, Node value, void *member)
{
    char line[MAX_FORMULA_LENGTH + 2];
    formula_tidy(node_text(value), line);
    if (node_is_list(value))
        return REFUSE(value, "%s: put a formula that starts with [ in quotes", key->name);
    if (!*line || node_is_empty(value))
        return refuse_value(key, value);
    if (strlen(line) > MAX_FORMULA_LENGTH)
        return REFUSE(value, "%s is too long: the limit is %d characters, and it has %zu",
                      key->name, MAX_FORMULA_LENGTH, strlen(node_text(value)));
    memcpy(member, line, strlen(line) + 1);
    return OK;
}

static void write_formula(const Key *key, const void *member, FILE *out)
{
    (void)key;
    text_print(member, out);
}

const Type formula_type = {"a formula", .read = read_formula, .write = write_formula,
                           .is_text = true};
