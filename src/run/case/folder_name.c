#include "run/case/folder_name.h"

#include "run/case/particle_keys.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { HASH_ROOM = sizeof "_0123456789abcdef" };

typedef struct {
    FolderName *name;
    int length;
    bool lossy;
} Speller;

Status format_swept(const Entry *entry, const Case *settings, char text[VALUE_SIZE])
{
    const Key *in_use = key_in_use(settings, entry->key->name);
    const Key *key = in_use ? in_use : entry->key;
    const Key *part = key->type == &families_type && *entry->item ? family_part(entry->item) : NULL;
    if ((part ? part : key)->type == &input_path_type) {
        snprintf(text, VALUE_SIZE, "%s", node_text(entry->value));
        return OK;
    }
    /* Read again, since a case keeps no value for a key that it does not use. */
    Case scratch = {0};
    memcpy(scratch.flow.physics.parameters, settings->flow.physics.parameters,
           sizeof scratch.flow.physics.parameters);
    Key single = part ? *part : *key;
    single.offset += part ? key->offset : 0;
    if (single.item_size) {
        snprintf((char *)&scratch + single.offset, ITEM_NAME_SIZE, "%.*s", ITEM_NAME_SIZE - 1,
                 entry->item);
        single.offset += ITEM_NAME_SIZE;
        single.item_size = 0;
    }
    TRY(key_read(&single, entry->value, &scratch));
    if (key->type == &formula_type)
        snprintf(text, VALUE_SIZE, "%s", (const char *)&scratch + single.offset);
    else
        key_format(&single, &scratch, text);
    return OK;
}

/* FNV-1a, with the text's ending zero. */
static void add_to_hash(FolderName *name, const char *text)
{
    for (size_t i = 0; i <= strlen(text); i++)
        name->hash = (name->hash ^ (unsigned char)text[i]) * 0x100000001b3U;
}

static void put(Speller *speller, char letter)
{
    if (speller->length < FOLDER_NAME_SIZE - HASH_ROOM)
        speller->name->text[speller->length++] = letter;
    else
        speller->lossy = true;
}

/* A list is spelled as 64x48x32. */
static void spell_value(Speller *speller, const char *value, bool is_list)
{
    for (; *value; value++) {
        if (isalnum((unsigned char)*value) || strchr(".+-", *value))
            put(speller, *value);
        else if (is_list && *value == ',')
            put(speller, 'x');
        else if (!is_list || !strchr("[ ]", *value))
            speller->lossy = true;
    }
}

static Status spell(Speller *speller, const Entry *entry, const Case *settings)
{
    char value[VALUE_SIZE];
    TRY(format_swept(entry, settings, value));
    const FullName name = full_name(entry->key, entry->item);
    add_to_hash(speller->name, name.text);
    add_to_hash(speller->name, value);

    if (speller->length > 0)
        put(speller, '_');
    for (const char *letter = name.text; *letter; letter++)
        put(speller, *letter == '/' ? '_' : *letter);
    put(speller, '-');
    const char *slash = entry->key->type == &formula_type ? NULL : strrchr(value, '/');
    speller->lossy |= slash != NULL;
    spell_value(speller, slash ? slash + 1 : value, node_is_list(entry->value));
    return OK;
}

static int by_table_order(const void *first, const void *second)
{
    const Entry *a = first;
    const Entry *b = second;
    return a->key != b->key ? (int)(a->key - b->key) : strcmp(a->item, b->item);
}

Status name_folder(const Given *swept, const Case *settings, FolderName *name)
{
    *name = (FolderName){.hash = 0xcbf29ce484222325U};
    Speller speller = {.name = name};
    /* In the table's order, so that the file's order does not matter. */
    Given sorted = *swept;
    qsort(sorted.entries, sorted.count, sizeof(Entry), by_table_order);
    for (int i = 0; i < sorted.count; i++)
        TRY(spell(&speller, &sorted.entries[i], settings));
    if (speller.lossy)
        snprintf(name->text + speller.length, HASH_ROOM, "_%016" PRIx64, name->hash);
    if (speller.length == 0)
        snprintf(name->text, sizeof name->text, "base");
    return OK;
}
