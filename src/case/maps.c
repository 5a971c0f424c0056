/* The keys whose items a user names, as `parameters` has `parameters.wave`. */
#include "case/keys.h"

#include <string.h>

FullName full_name(const Key *key, const char *item)
{
    FullName name;
    snprintf(name.text, sizeof name.text, "%s%s%s", key->name, *item ? "." : "", item);
    return name;
}

static int item_count(const Key *key, const char *items)
{
    int count = 0;
    while (count * key->item_size < key->size && items[count * key->item_size])
        count++;
    return count;
}

/* Items are kept in the order of their names, so that a file's order does not matter. */
Status item_read(const Key *key, const char *item, Node value, Case *settings)
{
    char *items = (char *)settings + key->offset;
    char *end = items + item_count(key, items) * key->item_size;
    if (end == items + key->size)
        return REFUSE(value, "%s may have up to %zu names", key->name, key->size / key->item_size);
    char *place = items;
    while (place < end && strcmp(place, item) < 0)
        place += key->item_size;
    memmove(place + key->item_size, place, end - place);
    memset(place, 0, key->item_size);
    snprintf(place, ITEM_NAME_SIZE, "%s", item);
    const FullName name = full_name(key, item);
    return key->type->read(&(Key){.name = name.text, .type = key->type}, value,
                           place + ITEM_NAME_SIZE);
}

Status item_read_text(const Key *key, const char *item, const char *yaml, Case *settings)
{
    Document document;
    Status status = document_parse("the default", yaml, &document);
    if (status == OK)
        status = item_read(key, item, document_root(&document), settings);
    document_release(&document);
    return status;
}

void items_write(const Key *key, const void *member, FILE *out)
{
    fputs("{", out);
    for (int i = 0; i < item_count(key, member); i++) {
        const char *item = (const char *)member + i * key->item_size;
        fputs(i > 0 ? ", " : "", out);
        text_print(item, out);
        fputs(": ", out);
        key->type->write(key, item + ITEM_NAME_SIZE, out);
    }
    fputs("}", out);
}
