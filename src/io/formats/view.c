#include "io/formats/view.h"

#include <inttypes.h>
#include <stdio.h>

/* FNV-1a's step. The 1 makes leading NULs count. */
static uint64_t hash_byte(uint64_t hash, unsigned char byte)
{
    return (hash ^ byte) * 0x100000001b3U + 1;
}

uint64_t text_hash(uint64_t before, const char *text)
{
    for (; *text; text++)
        before = hash_byte(before, (unsigned char)*text);
    return before;
}

bool file_hash(const char *path, uint64_t *hash)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    *hash = 0;
    for (int byte; (byte = getc_unlocked(file)) != EOF;)
        *hash = hash_byte(*hash, (unsigned char)byte);
    const bool is_whole = !ferror(file);
    fclose(file);
    return is_whole;
}

static FilePath ledger_of(const char *path)
{
    return file_path("%s/" LEDGER_FILE, parent_path(path).text);
}

static FilePath entry_of(uint64_t hash)
{
    return file_path("%016" PRIx64, hash);
}

Status view_note(const char *path, uint64_t hash)
{
    return append_line(ledger_of(path).text, entry_of(hash).text) == OK ? OK : cannot_write(path);
}

Status view_keep(const char *path, Log log)
{
    FilePath kept = edited_path(path);
    TRY(keep_file(path, &kept));
    if (*kept.text)
        log_line(log, "warning: %s is not as Whorl left it, and is kept as %s", path, kept.text);
    return OK;
}

static Status keep_if_edited(const char *path, Log log)
{
    uint64_t hash = 0;
    if (file_hash(path, &hash) && find_line(ledger_of(path).text, entry_of(hash).text, NULL, 0))
        return OK;
    return view_keep(path, log);
}

Status view_save(const char *path, const char *text, Log log)
{
    TRY(view_note(path, text_hash(0, text)));
    TRY(keep_if_edited(path, log));
    return save_text(path, text);
}

Status view_remove(const char *path, Log log)
{
    TRY(keep_if_edited(path, log));
    return remove_file(path);
}
