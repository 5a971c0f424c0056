#include "run/case/key.h"

#include "run/case/numbers.h"

#include <string.h>

const char *after_word(const char *text, const char *start)
{
    for (; *start; text++, start++) {
        if (folded(*text) != folded(*start))
            return NULL;
    }
    return text;
}

bool same_word(const char *a, const char *b)
{
    const char *rest = after_word(a, b);
    return rest && !*rest;
}

bool keys_compete(const Key *a, const Key *b)
{
    return strcmp(a->name, b->name) == 0 ||
           (a->choice && b->choice && strcmp(a->choice, b->choice) == 0);
}

void words_print(const Key *key, unsigned wanted, FILE *out)
{
    const char *words[32];
    int count = 0;
    for (int word = 0; word < key->word_count; word++) {
        if (key->words[word] && wanted & BIT(word))
            words[count++] = key->words[word];
    }
    for (int i = 0; i < count; i++)
        fprintf(out, "%s%s", i == 0 ? "" : i == count - 1 ? " or " : ", ", words[i]);
}

Status refuse_value(const Key *key, Node value)
{
    char expected[MESSAGE_SIZE] = "";
    FILE *out = fmemopen(expected, sizeof expected - 1, "w");
    if (out) {
        fputs(key->type->expected, out);
        words_print(key, ~0U, out);
        fclose(out);
    }
    if (node_is_empty(value))
        return REFUSE(value, "%s has no value; it must be %s", key->name, expected);
    if (node_is_map(value))
        return REFUSE(value, "%s must be %s, not a section", key->name, expected);
    if (node_is_list(value))
        return REFUSE(value, "%s must be %s, not a list of %d", key->name, expected,
                      node_count(value));
    return REFUSE(value, "%s must be %s, not \"%.80s\"", key->name, expected, node_text(value));
}

static Status refuse_with_cause(const Key *key, Node value)
{
    char cause[MESSAGE_SIZE];
    snprintf(cause, sizeof cause, "%s", failure_message());
    refuse_value(key, value);
    return node_is_empty(value) || !*node_text(value)
               ? BAD_INPUT
               : FAIL(BAD_INPUT, "%s: %s", failure_message(), cause);
}

Status read_number(const Key *key, Node value, void *number)
{
    return number_evaluate(node_text(value), key->parameters, number) == OK
               ? OK
               : refuse_with_cause(key, value);
}

Status read_whole_in(const Key *key, Node value, int64_t least, int64_t most, int64_t *whole)
{
    if (whole_evaluate(node_text(value), key->parameters, whole) != OK)
        return refuse_with_cause(key, value);
    return *whole >= least && *whole <= most ? OK : refuse_value(key, value);
}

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
    const Key single = {.name = name.text,
                        .type = key->type,
                        .words = key->words,
                        .word_count = key->word_count,
                        .parameters = settings->flow.physics.parameters};
    return key->type->read(&single, value, place + ITEM_NAME_SIZE);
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

static void items_write(const Key *key, const void *member, FILE *out)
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

void text_print(const char *text, FILE *out)
{
    fputc('"', out);
    for (const unsigned char *letter = (const unsigned char *)text; *letter; letter++) {
        if (*letter < ' ' || *letter == 0x7f)
            fprintf(out, "\\x%02x", *letter);
        else
            fprintf(out, *letter == '"' || *letter == '\\' ? "\\%c" : "%c", *letter);
    }
    fputc('"', out);
}

Status key_read(const Key *key, Node value, Case *settings)
{
    Key fitted = *key;
    fitted.parameters = settings->flow.physics.parameters;
    return key->type->read(&fitted, value, (char *)settings + key->offset);
}

void key_write(const Key *key, const Case *settings, FILE *out)
{
    Key fitted = *key;
    fitted.in_2d = settings->flow.grid.is_2d;
    const char *member = (const char *)settings + key->offset;
    (key->item_size ? items_write : key->type->write)(&fitted, member, out);
}

void key_format(const Key *key, const Case *settings, char text[VALUE_SIZE])
{
    text[0] = text[VALUE_SIZE - 1] = 0;
    FILE *out = fmemopen(text, VALUE_SIZE - 1, "w");
    if (!out)
        return;
    key_write(key, settings, out);
    fclose(out);
}
