#include "case/folder_name.h"

#include <ctype.h>
#include <inttypes.h>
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
    if (key->type == &input_path_type) {
        snprintf(text, VALUE_SIZE, "%s", node_text(entry->value));
        return OK;
    }
    /* Read again, since a case keeps no value for a key that it does not use. */
    Case scratch = {0};
    TRY(key_read(key, entry->value, &scratch));
    key_format(key, &scratch, text);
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
    add_to_hash(speller->name, entry->key->name);
    add_to_hash(speller->name, value);

    if (speller->length > 0)
        put(speller, '_');
    for (const char *letter = entry->key->name; *letter; letter++)
        put(speller, *letter);
    put(speller, '-');
    const char *slash = strrchr(value, '/');
    speller->lossy |= slash != NULL;
    spell_value(speller, slash ? slash + 1 : value, node_is_list(entry->value));
    return OK;
}

Status name_folder(const Given *swept, const Case *settings, FolderName *name)
{
    *name = (FolderName){.hash = 0xcbf29ce484222325U};
    Speller speller = {.name = name};
    /* In the table's order, so that the file's order does not matter. */
    for (const Key *key = keys; key < keys + key_count; key++) {
        for (const Entry *entry = swept->entries; entry < swept->entries + swept->count; entry++) {
            if (entry->key == key)
                TRY(spell(&speller, entry, settings));
        }
    }
    if (speller.lossy)
        snprintf(name->text + speller.length, HASH_ROOM, "_%016" PRIx64, name->hash);
    if (speller.length == 0)
        snprintf(name->text, sizeof name->text, "base");
    return OK;
}
