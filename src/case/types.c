/* The sorts of value that keys take: how each is read, checked and written. */
#include "case/keys.h"
#include "case/numbers.h"

#include <inttypes.h>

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

const Type word_type = {"", read_word, write_word};

/* One word needs no brackets. */
static Status read_word_set(const Key *key, Node value, void *member)
{
    unsigned *set = member;
    *set = 0;
    for (int i = 0; i < (node_is_list(value) ? node_count(value) : 1); i++) {
        int word = 0;
        TRY(read_word(key, node_is_list(value) ? node_item(value, i) : value, &word));
        *set |= BIT(word);
    }
    return OK;
}

static void write_word_set(const Key *key, const void *member, FILE *out)
{
    const unsigned set = *(const unsigned *)member;
    fputs("[", out);
    for (int word = 0; word < key->word_count; word++) {
        if (set & BIT(word))
            fprintf(out, "%s%s", set & (BIT(word) - 1) ? ", " : "", key->words[word]);
    }
    fputs("]", out);
}

const Type word_set_type = {"a list whose items are ", read_word_set, write_word_set};

static Status read_non_negative(const Key *key, Node value, void *member)
{
    double *number = member;
    return number_parse(node_text(value), number) && *number >= 0 ? OK : refuse_value(key, value);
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

const Type non_negative_type = {"a number from 0 up", read_non_negative, write_number};
const Type positive_type = {"a positive number", read_positive, write_number};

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

const Type interval_type = {"a positive time, step, ends or never", read_interval, write_interval};

static Status read_whole(const Key *key, Node value, void *member)
{
    int64_t *whole = member;
    return whole_parse(node_text(value), whole) && *whole >= 0 ? OK : refuse_value(key, value);
}

static void write_whole(const Key *key, const void *member, FILE *out)
{
    (void)key;
    fprintf(out, "%" PRId64, *(const int64_t *)member);
}

const Type whole_type = {"a whole number from 0 up", read_whole, write_whole};

/* One axis's part of a value that is either a list of three or one for all. */
static Node along(Node value, int axis)
{
    return node_is_list(value) && node_count(value) == 3 ? node_item(value, axis) : value;
}

static void write_triple(const double values[3], void (*print)(double, FILE *), FILE *out)
{
    if (values[X] == values[Y] && values[Y] == values[Z]) {
        print(values[X], out);
        return;
    }
    for (int axis = X; axis <= Z; axis++) {
        fputs(axis == X ? "[" : ", ", out);
        print(values[axis], out);
    }
    fputs("]", out);
}

static Status read_sides(const Key *key, Node value, void *member)
{
    for (int axis = X; axis <= Z; axis++) {
        int64_t side = 0;
        if (!whole_parse(node_text(along(value, axis)), &side) || side < 1 || side > MAX_SIDE)
            return refuse_value(key, along(value, axis));
        ((int *)member)[axis] = (int)side;
    }
    return OK;
}

static void write_sides(const Key *key, const void *member, FILE *out)
{
    (void)key;
    const int *n = member;
    write_triple((double[]){n[X], n[Y], n[Z]}, number_print, out);
}

_Static_assert(MAX_SIDE == 32768, "sides_type quotes the limit");
const Type sides_type = {"a whole number from 1 to 32768, or a list of three", read_sides,
                         write_sides};

static Status read_lengths(const Key *key, Node value, void *member)
{
    double *length = member;
    for (int axis = X; axis <= Z; axis++) {
        if (!length_parse(node_text(along(value, axis)), &length[axis]) || length[axis] <= 0)
            return refuse_value(key, along(value, axis));
    }
    return OK;
}

static void write_lengths(const Key *key, const void *member, FILE *out)
{
    (void)key;
    write_triple(member, length_print, out);
}

const Type lengths_type = {"a positive length such as 1.5 or 2pi, or a list of three", read_lengths,
                           write_lengths};

Status key_read(const Key *key, Node value, Case *settings)
{
    return key->type->read(key, value, (char *)settings + key->offset);
}

void key_format(const Key *key, const Case *settings, char text[VALUE_SIZE])
{
    text[0] = text[VALUE_SIZE - 1] = 0;
    FILE *out = fmemopen(text, VALUE_SIZE - 1, "w");
    if (!out)
        return;
    key->type->write(key, (const char *)settings + key->offset, out);
    fclose(out);
}
