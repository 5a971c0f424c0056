#include "formats/series.h"

#include "base/digits.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { NUMBER_SIZE = 32 };

static void match_columns(Series *series, char *header, const char *const *names, int count)
{
    char *rest = NULL;
    series->width = 0;
    for (const char *name = strtok_r(header, ",\r\n", &rest); name && series->width < MAX_COLUMNS;
         name = strtok_r(NULL, ",\r\n", &rest)) {
        int source = count - 1;
        while (source >= 0 && strcmp(names[source], name) != 0)
            source--;
        series->sources[series->width++] = source;
    }
}

static void measure_kept(Series *series, const char *const *names, int count, int64_t rows)
{
    FILE *file = fopen(series->path.text, "r");
    if (!file)
        return;
    char *line = NULL;
    size_t size = 0;
    for (int64_t row = 0; row <= rows; row++) {
        const ssize_t length = getline(&line, &size, file);
        if (length <= 0 || line[length - 1] != '\n')
            break;
        if (row == 0)
            match_columns(series, line, names, count);
        series->rows = row;
        series->bytes += length;
    }
    free(line);
    fclose(file);
}

/* Leaves no part of a text that does not fit. */
static void append_text(Series *series, const char *text, size_t length)
{
    for (size_t done = 0; done < length && !series->error;) {
        const ssize_t more = write(series->file, text + done, length - done);
        if (more >= 0)
            done += more;
        else if (errno != EINTR)
            series->error = errno;
    }
    if (!series->error)
        series->bytes += (int64_t)length;
    else if (ftruncate(series->file, series->bytes) != 0)
        series->error = errno;
}

Status series_open(const char *path, const char *const *names, int count, int64_t rows,
                   Series *series)
{
    *series = (Series){.path = file_path("%s", path)};
    measure_kept(series, names, count, rows);
    if (series->rows == 0)
        series->bytes = 0;
    series->file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    if (series->file < 0 || ftruncate(series->file, series->bytes) != 0)
        return cannot_write(path);
    if (series->rows > 0)
        return OK;

    series->width = count;
    for (int column = 0; column < count; column++) {
        series->sources[column] = column;
        append_text(series, names[column], strlen(names[column]));
        append_text(series, column + 1 < count ? "," : "\n", 1);
    }
    return series_sync(series);
}

void series_append(Series *series, const double *values)
{
    char row[MAX_COLUMNS * NUMBER_SIZE];
    size_t length = 0;
    for (int column = 0; column < series->width; column++) {
        const int source = series->sources[column];
        const double value = source >= 0 ? values[source] : NAN;
        length += snprintf(row + length, NUMBER_SIZE, "%.*g", exact_digits(value), value);
        row[length++] = column + 1 < series->width ? ',' : '\n';
    }
    append_text(series, row, length);
    series->rows++;
}

Status series_sync(const Series *series)
{
    errno = series->error;
    if (series->error)
        return cannot_write(series->path.text);
    return series->file > 0 ? sync_file(series->path.text) : OK;
}

void series_close(Series *series)
{
    if (series->file > 0)
        close(series->file);
    series->file = 0;
}
