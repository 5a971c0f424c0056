/* The sorts of value that limit a launch: lengths of wall-clock time, and counts. */
#include "run/case/numbers.h"
#include "run/case/types.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name; /* any start of it will do */
    double seconds;
} units[] = {{"days", 86400}, {"hours", 3600}, {"minutes", 60}, {"seconds", 1}};

/* As in 11h30m or "1.5 hours", with the larger units first. */
static bool parse_with_units(const char *text, double *seconds)
{
    *seconds = 0;
    for (int unit = 0; unit < COUNT_OF(units) && isdigit((unsigned char)*text); unit++) {
        const char *word = text + strspn(text, "0123456789.");
        char *end = NULL;
        const double count = strtod(text, &end);
        if (end != word)
            return false;
        word += strspn(word, " ");
        size_t letters = 0;
        while (word[letters] && tolower((unsigned char)word[letters]) == units[unit].name[letters])
            letters++;
        if (letters > 0) {
            *seconds += count * units[unit].seconds;
            text = word + letters + strspn(word + letters, " ");
        }
    }
    return *text == '\0';
}

/* As in 11:30:00 or 1-12:00:00. With one colon, it could be hours or minutes that come first. */
static bool parse_with_colons(const char *text, double *seconds)
{
    const char *marks = strchr(text, '-') ? "-::" : "::";
    *seconds = 0;
    for (int unit = COUNT_OF(units) - 1 - (int)strlen(marks); unit < COUNT_OF(units); unit++) {
        const size_t digits = strspn(text, "0123456789");
        if (digits == 0 || text[digits] != *marks++)
            return false;
        *seconds += strtod(text, NULL) * units[unit].seconds;
        text += digits + 1;
    }
    return true;
}

static Status read_duration(const Key *key, Node value, void *member)
{
    const char *text = node_text(value);
    double *seconds = member;
    if (same_word(text, "never")) {
        *seconds = NEVER;
        return OK;
    }
    /* To Slurm, 2-12 is days and hours, and no difference. */
    const bool is_slurms = strchr(text, '-') && !text[strspn(text, "0123456789-")];
    const bool parsed = parse_with_units(text, seconds) || parse_with_colons(text, seconds) ||
                        (!is_slurms && number_evaluate(text, key->parameters, seconds) == OK);
    return parsed && *seconds > 0 && isfinite(*seconds) ? OK : refuse_value(key, value);
}

static void write_duration(const Key *key, const void *member, FILE *out)
{
    (void)key;
    const double seconds = *(const double *)member;
    if (seconds <= 0) {
        fputs(seconds == NEVER ? "never" : "auto", out);
        return;
    }
    for (int unit = 0; unit < COUNT_OF(units); unit++) {
        if (fmod(seconds, units[unit].seconds) == 0) {
            fprintf(out, "%.0f%c", seconds / units[unit].seconds, *units[unit].name);
            return;
        }
    }
    number_print(seconds, out);
}

const Type duration_type = {"a duration such as 11h30m, 90s or 11:30:00, or never",
                            .read = read_duration, .write = write_duration};

static Status read_wall_limit(const Key *key, Node value, void *member)
{
    *(double *)member = JOB_LIMIT;
    return same_word(node_text(value), "auto") ? OK : read_duration(key, value, member);
}

const Type wall_limit_type = {"a duration such as 11h30m, 90s or 11:30:00, auto or never",
                              .read = read_wall_limit, .write = write_duration};

static Status read_count_limit(const Key *key, Node value, void *member)
{
    int64_t *count = member;
    *count = 0;
    return same_word(node_text(value), "never") ? OK
                                                : read_whole_in(key, value, 1, INT64_MAX, count);
}

static void write_count_limit(const Key *key, const void *member, FILE *out)
{
    if (*(const int64_t *)member == 0)
        fputs("never", out);
    else
        whole_type.write(key, member, out);
}

const Type count_limit_type = {"a whole number from 1 up, or never", .read = read_count_limit,
                               .write = write_count_limit};
