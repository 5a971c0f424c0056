/* The values that say what a snapshot holds. */
#include "run/case/numbers.h"
#include "run/case/types.h"

#include <string.h>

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
