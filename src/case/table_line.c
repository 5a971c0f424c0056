#include "case/table_line.h"

#include "case/numbers.h"

#include <stdio.h>
#include <string.h>

#define BLANKS " \t"
#define QUOTES "\"'"
#define BREAKS BLANKS QUOTES ",;|"

enum { WORD_SIZE = 64 };

bool starts_with_number(const char *line)
{
    line += strspn(line, BREAKS);
    char word[WORD_SIZE];
    snprintf(word, sizeof word, "%.*s", (int)MIN(strcspn(line, BREAKS), WORD_SIZE), line);
    return number_parse(word, &(double){0});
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
