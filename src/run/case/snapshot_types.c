/* The values that say what a snapshot holds. */
#include "run/case/numbers.h"
#include "run/case/types.h"

#include <string.h>

/* One name needs no brackets, unless it is `all`. */
static Status read_names(const Key *key, Node value, void *member)
{
    FieldNames *names = member;
    names->count = 0;
    if (same_word(node_text(value), "all"))
        return OK;
    const int count = node_is_list(value) ? node_count(value) : 1;
    if (count == 0 || count > COUNT_OF(names->names))
        return refuse_value(key, value);
    for (; names->count < count; names->count++) {
        const Node name = node_is_list(value) ? node_item(value, names->count) : value;
        if (!*node_text(name) || strlen(node_text(name)) >= SCALAR_NAME_SIZE)
            return refuse_value(key, name);
        snprintf(names->names[names->count], SCALAR_NAME_SIZE, "%s", node_text(name));
    }
    return OK;
}

static void write_names(const Key *key, const void *member, FILE *out)
{
    (void)key;
    const FieldNames *names = member;
    for (int i = 0; i < names->count; i++) {
        fputs(i == 0 ? "[" : ", ", out);
        text_print(names->names[i], out);
    }
    fputs(names->count > 0 ? "]" : "all", out);
}

const Type names_type = {"a list of the names of fields, or all", .read = read_names,
                         .write = write_names};

static Status read_range(const Key *key, Node value, int range[2])
{
    if (!node_is_list(value) || node_count(value) != 2)
        return refuse_value(key, value);
    for (int end = 0; end < 2; end++) {
        const Node item = node_item(value, end);
        int64_t index = end ? TO_THE_END : 0;
        if (!node_is_empty(item))
            TRY(read_whole_in(key, item, -MAX_SIDE, MAX_SIDE, &index));
        range[end] = (int)index;
    }
    return range[1] != 0 ? OK : REFUSE(value, "%s: [%d, 0] has no points", key->name, range[0]);
}

static Status read_region(const Key *key, Node value, void *member)
{
    int(*region)[2] = member;
    memset(member, 0, sizeof(int[3][2]));
    if (same_word(node_text(value), "all"))
        return OK;
    if (!node_is_list(value) || node_count(value) < 2 || node_count(value) > 3)
        return refuse_value(key, value);
    for (int axis = X; axis < node_count(value); axis++)
        TRY(read_range(key, node_item(value, axis), region[axis]));
    return OK;
}

static void write_region(const Key *key, const void *member, FILE *out)
{
    int region[3][2];
    memcpy(region, member, sizeof region);
    for (int axis = X; axis <= (key->in_2d ? Y : Z) && region[axis][1] != 0; axis++) {
        fprintf(out, "%s[%d, ", axis == X ? "[" : ", ", region[axis][0]);
        if (region[axis][1] == TO_THE_END)
            fputs("null]", out);
        else
            fprintf(out, "%d]", region[axis][1]);
    }
    fputs(region[X][1] != 0 ? "]" : "all", out);
}

const Type region_type = {"a list with [first, end] for each axis, or all", .read = read_region,
                          .write = write_region};
