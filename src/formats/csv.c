#include "formats/csv.h"

#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static bool is_among(char character, const char *characters)
{
    return character != '\0' && strchr(characters, character);
}

static Span skip(Span span, size_t count)
{
    return (Span){span.text + count, span.length - count};
}

Span span_trim(Span span)
{
    while (span.length > 0 && is_among(span.text[span.length - 1], " \t"))
        span.length--;
    while (span.length > 0 && is_among(*span.text, " \t"))
        span = skip(span, 1);
    return span;
}

bool span_equals(Span a, Span b)
{
    return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

bool span_holds_only(Span span, const char *characters)
{
    while (span.length > 0 && is_among(*span.text, characters))
        span = skip(span, 1);
    return span.length == 0;
}

Status csv_load(const char *path, CsvText *text)
{
    *text = (CsvText){0};
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0 && errno == ENOENT)
        return OK;
    const off_t size = file < 0 ? -1 : lseek(file, 0, SEEK_END);
    text->bytes = size < 0 ? NULL : calloc(size + 1, 1);
    Status status = OK;
    if (text->bytes && read_at(file, text->bytes, size, 0)) {
        const size_t mark = strlen(BYTE_ORDER_MARK);
        text->rest = skip((Span){text->bytes, size},
                          strncmp(text->bytes, BYTE_ORDER_MARK, mark) == 0 ? mark : 0);
    } else {
        status = FAIL(BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    }
    if (file >= 0)
        close(file);
    return status;
}

void csv_free(CsvText *text)
{
    free(text->bytes);
}

bool csv_next_line(CsvText *text)
{
    while (text->rest.length > 0) {
        const char *start = text->rest.text;
        size_t length = 0;
        while (length < text->rest.length && start[length] != '\n' && start[length] != '\r')
            length++;
        text->line = (Span){start, length};
        text->line_number++;
        text->line_has_end = length < text->rest.length;
        const size_t end = strncmp(start + length, "\r\n", 2) == 0 ? 2 : text->line_has_end;
        text->rest = skip(text->rest, length + end);
        if (!span_holds_only(text->line, CSV_SEPARATORS "\""))
            return true;
    }
    return false;
}

static Span unquote(Span cell)
{
    cell = span_trim(cell);
    if (cell.length < 2 || *cell.text != '"' || cell.text[cell.length - 1] != '"')
        return cell;
    return span_trim((Span){cell.text + 1, cell.length - 2});
}

int csv_split(Span line, char separator, Span *cells, int most)
{
    int count = 0;
    bool is_quoted = false;
    for (size_t start = 0, end = 0; end <= line.length; end++) {
        if (end < line.length && (is_quoted || line.text[end] != separator)) {
            is_quoted ^= line.text[end] == '"';
            continue;
        }
        if (count == most)
            return 0;
        /* Spaces line columns up, so a run of them counts once. */
        if (separator != ' ' || end > start)
            cells[count++] = unquote((Span){line.text + start, end - start});
        start = end + 1;
    }
    return count;
}

bool csv_number(Span cell, double *value, unsigned *marks)
{
    char text[128];
    if (cell.length == 0 || cell.length >= sizeof text)
        return false;
    memcpy(text, cell.text, cell.length);
    text[cell.length] = '\0';
    char *mark = strpbrk(text, ".,");
    if (mark) {
        *marks |= *mark == '.' ? DECIMAL_POINT : DECIMAL_COMMA;
        *marks |= mark[strspn(mark + 1, "0123456789")] == '0' ? OTHER_SPELLING : 0;
        *mark = '.';
    }
    *marks |= strchr(text, 'E') ? OTHER_SPELLING : 0;
    char *end = NULL;
    *value = strtod(text, &end);
    return end == text + cell.length;
}
