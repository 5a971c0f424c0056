/* Lists of names, and histograms, as values. */
#include "run/case/numbers.h"
#include "run/case/types.h"

enum { DEFAULT_BINS = 64 };

/* One item needs no brackets. */
static int item_count(Node value)
{
    return node_is_list(value) ? node_count(value) : 1;
}

static Node item_at(Node value, int item)
{
    return node_is_list(value) ? node_item(value, item) : value;
}

static Status read_name(const Key *key, Node value, char name[SCALAR_NAME_SIZE])
{
    const char *text = node_text(value);
    if (!*text)
        return refuse_value(key, value);
    if (!is_plain_name(text))
        return REFUSE(value,
                      "%s takes names, not \"%.80s\". Give a formula its name under `definitions`",
                      key->name, text);
    snprintf(name, SCALAR_NAME_SIZE, "%s", text);
    return OK;
}

static Status read_up_to(const Key *key, Node value, int most, Names *names)
{
    *names = (Names){0};
    if (item_count(value) > most)
        return REFUSE(value, "%s may have up to %d names", key->name, most);
    for (int i = 0; i < item_count(value); i++) {
        char name[SCALAR_NAME_SIZE];
        TRY(read_name(key, item_at(value, i), name));
        names_add(names, name);
    }
    return OK;
}

static Status read_names(const Key *key, Node value, void *member)
{
    return read_up_to(key, value, MAX_LISTED, member);
}

static void write_names(const Key *key, const void *member, FILE *out)
{
    (void)key;
    const Names *names = member;
    fputs("[", out);
    for (int i = 0; i < names->count; i++) {
        fputs(i > 0 ? ", " : "", out);
        text_print(names->at[i], out);
    }
    fputs("]", out);
}

const Type names_type = {"a list of names", .read = read_names, .write = write_names};

static Status read_chosen(const Key *key, Node value, void *member)
{
    *(Names *)member = (Names){0};
    if (same_word(node_text(value), "all"))
        return OK;
    return item_count(value) > 0 ? read_up_to(key, value, MAX_NAMES, member)
                                 : refuse_value(key, value);
}

static void write_chosen(const Key *key, const void *member, FILE *out)
{
    if (((const Names *)member)->count > 0)
        write_names(key, member, out);
    else
        fputs("all", out);
}

const Type chosen_names_type = {"a list of the names of fields, or all", .read = read_chosen,
                                .write = write_chosen};

/* ---- Histograms ---- */

static Status read_of(const Key *key, Node value, Histogram *histogram)
{
    histogram->axes = item_count(value);
    if (histogram->axes < 1 || histogram->axes > 2)
        return REFUSE(value, "%s must have one name or two", key->name);
    for (int axis = 0; axis < histogram->axes; axis++)
        TRY(read_name(key, item_at(value, axis), histogram->of[axis]));
    return OK;
}

/* The one range of a histogram of one name needs no outer brackets. */
static Status read_range(const Key *key, Node value, Histogram *histogram)
{
    const bool is_nested =
        node_is_list(value) && node_count(value) > 0 && node_is_list(node_item(value, 0));
    if ((is_nested ? node_count(value) : 1) != histogram->axes)
        return REFUSE(value, "%s must have a [low, high] for each name of `of`", key->name);
    for (int axis = 0; axis < histogram->axes; axis++) {
        double *range = histogram->range[axis];
        Key pair = *key;
        pair.type = &pair_type;
        TRY(pair_type.read(&pair, is_nested ? node_item(value, axis) : value, range));
        if (!(range[0] < range[1]) || !isnormal(range[1] - range[0]))
            return REFUSE(value, "%s must have low < high, not [%g, %g]", key->name, range[0],
                          range[1]);
    }
    return OK;
}

static Status read_bins(const Key *key, Node value, Histogram *histogram)
{
    if (node_is_list(value) && node_count(value) != histogram->axes)
        return REFUSE(value, "%s must be one number, or one for each name of `of`", key->name);
    int64_t all = 1;
    for (int axis = 0; axis < histogram->axes; axis++) {
        int64_t bins = 0;
        TRY(read_whole_in(key, item_at(value, axis), 1, INT_MAX, &bins));
        histogram->bins[axis] = (int)bins;
        all *= bins;
    }
    return all <= MAX_HISTOGRAM_BINS
               ? OK
               : REFUSE(value, "%s may make up to %d bins in all", key->name, MAX_HISTOGRAM_BINS);
}

static Status read_average(const Key *key, Node value, Histogram *histogram)
{
    return read_name(key, value, histogram->average);
}

/* In the order in which they are read. */
static const struct {
    const char *name, *expected;
    Status (*read)(const Key *key, Node value, Histogram *histogram);
    bool is_required;
} PARTS[] = {{"of", "one name or two", read_of, true},
             {"range", "", read_range, true},
             {"bins", "a whole number from 1 up", read_bins, false},
             {"average", "a name", read_average, false}};

static Status find_parts(const Key *key, Node map, Node parts[COUNT_OF(PARTS)])
{
    for (int pair = 0; pair < node_count(map); pair++) {
        const Node place = node_key(map, pair);
        int part = 0;
        while (part < COUNT_OF(PARTS) && !same_word(node_text(place), PARTS[part].name))
            part++;
        if (part == COUNT_OF(PARTS))
            return REFUSE(place,
                          "unknown key %s.%.80s; a histogram has of, range, bins and average",
                          key->name, node_text(place));
        if (parts[part].yaml)
            return REFUSE(place, "%s.%s is repeated", key->name, PARTS[part].name);
        parts[part] = node_value(map, pair);
    }
    return OK;
}

/* An item's member follows its name. */
static Status read_histogram(const Key *key, Node value, void *member)
{
    Histogram *histogram = (Histogram *)((char *)member - ITEM_NAME_SIZE);
    if (!node_is_map(value))
        return refuse_value(key, value);
    if (!is_plain_name(histogram->name))
        return REFUSE(value, "%s: a name takes letters, digits and _, with - or . after the first",
                      key->name);
    Node parts[COUNT_OF(PARTS)] = {0};
    TRY(find_parts(key, value, parts));
    histogram->bins[0] = histogram->bins[1] = DEFAULT_BINS;
    for (int i = 0; i < COUNT_OF(PARTS); i++) {
        const FullName name = full_name(key, PARTS[i].name);
        const Key part = {name.text, &(Type){.expected = PARTS[i].expected},
                          .parameters = key->parameters};
        if (parts[i].yaml)
            TRY(PARTS[i].read(&part, parts[i], histogram));
        else if (PARTS[i].is_required)
            return REFUSE(value, "missing key %s", name.text);
    }
    if (histogram->axes == 1)
        histogram->bins[1] = 1;
    return OK;
}

static void write_histogram(const Key *key, const void *member, FILE *out)
{
    const Histogram *histogram = (const Histogram *)((const char *)member - ITEM_NAME_SIZE);
    for (int axis = 0; axis < histogram->axes; axis++) {
        fputs(axis == 0 ? "{of: [" : ", ", out);
        text_print(histogram->of[axis], out);
    }
    for (int axis = 0; axis < histogram->axes; axis++) {
        fputs(axis == 0 ? "], range: [" : ", ", out);
        pair_type.write(key, histogram->range[axis], out);
    }
    for (int axis = 0; axis < histogram->axes; axis++)
        fprintf(out, "%s%d", axis == 0 ? "], bins: [" : ", ", histogram->bins[axis]);
    fputs(*histogram->average ? "], average: " : "]", out);
    if (*histogram->average)
        text_print(histogram->average, out);
    fputs("}", out);
}

const Type histogram_type = {"a histogram, such as {of: [u], range: [[-1, 1]], bins: 64}",
                             .read = read_histogram, .write = write_histogram};
