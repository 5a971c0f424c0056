#include "case/table_line.h"

#include "case/numbers.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t"
#define QUOTES "\"'"
#define BREAKS BLANKS QUOTES ",;|"

enum { WORD_SIZE = 64 };

static const char *next_word(const char *text, char word[WORD_SIZE])
{
    text += strspn(text, BREAKS);
    const size_t length = strcspn(text, BREAKS);
    snprintf(word, WORD_SIZE, "%.*s", (int)MIN(length, WORD_SIZE), text);
    return text + length;
}

/* A first row with a slip in it must not pass for a title, and be dropped. */
bool looks_like_row(const char *line)
{
    char first[WORD_SIZE];
    char second[WORD_SIZE];
    next_word(next_word(line, first), second);
    double value = 0;
    const bool is_numeric = strpbrk(first, "0123456789") || strcasecmp(first, "nan") == 0;
    return number_parse(first, &value) || (is_numeric && number_parse(second, &value));
}

char separator_of(const char *row)
{
    const char *mark = strpbrk(row, ";|");
    if (mark)
        return *mark;
    /* Blanks part two cells if they come between two words before any comma does. */
    const char *at = row + strspn(row, BLANKS);
    const char *gap = at + strcspn(at, BLANKS);
    const char *next = gap + strspn(gap, BLANKS);
    const bool blanks_part = *next && gap[-1] != ',' && *next != ',';
    return blanks_part || !strchr(row, ',') ? ' ' : ',';
}

static char *trimmed(char *start, char *end)
{
    while (start < end && strchr(BLANKS QUOTES, *start))
        start++;
    while (end > start && strchr(BLANKS QUOTES, end[-1]))
        end--;
    *end = '\0';
    return start;
}

static char *end_of_cell(char *cell, char separator)
{
    bool quoted = false;
    for (; *cell; cell++) {
        quoted ^= *cell == '"';
        if (!quoted && (*cell == separator || (separator == ' ' && *cell == '\t')))
            break;
    }
    return cell;
}

Cells split_line(char *line, char separator)
{
    Cells cells = {0};
    bool more = true;
    for (int place = 0; more; place++) {
        line += strspn(line, BLANKS);
        char *end = end_of_cell(line, separator);
        more = *end != '\0';
        char *text = trimmed(line, end);
        if (place < MAX_CELLS)
            cells.text[place] = text;
        if (*text)
            cells.count = MIN(place, MAX_CELLS) + 1;
        line = end + 1;
    }
    return cells;
}
