/* whorl check: verifies an HDF5 file, and compares it with another. Ranks share the work. */
#include "io/hdf/foreign.h"
#include "platform/base/ranks.h"
#include "run/migration/migration.h"
#include "tools/cli/cli.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const Input *file, *other;
    double tolerance;
    int datasets, unsummed; /* of numbers; those without a checksum */
    int faults;
    char first_fault[MESSAGE_SIZE];
} FileCheck;

static void say(const char *format, ...) __attribute__((format(printf, 1, 2)));

static void say(const char *format, ...)
{
    if (rank_of(MPI_COMM_WORLD) != 0)
        return;
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    fflush(stdout);
}

/* Counts a failure, and lets the check go on. */
static Status note(FileCheck *check, Status status)
{
    if (status == OK)
        return OK;
    if (check->faults++ == 0)
        snprintf(check->first_fault, sizeof check->first_fault, "%s", failure_message());
    say("  FAILED: %s\n", failure_message());
    return OK;
}

static const char *type_name(const Array *array)
{
    static const char *const names[][2] = {[REAL_VALUES] = {"real double", "real single"},
                                           [COMPLEX_VALUES] = {"complex double", "complex single"},
                                           [INTEGER_VALUES] = {"integer"}};
    return names[array->kind][array->precision];
}

static Status verify(FileCheck *check, const char *name)
{
    const char *path = input_path(check->file);
    if (input_is_not_numbers(check->file, name)) {
        say("  /%s: not numbers, so not checked\n", name);
        return OK;
    }
    Scan scan;
    check->datasets++;
    TRY(agree(MPI_COMM_WORLD, check_stored_whole(check->file, name)));
    TRY(input_scan(MPI_COMM_WORLD, check->file, name, &scan));
    say("  /%s: %s, %s", name, shape_text(&scan.array).text, type_name(&scan.array));
    if (scan.least <= scan.most)
        say(", from %.9g to %.9g", scan.least, scan.most);
    check->unsummed += !scan.has_checksum;
    if (scan.has_checksum)
        say(", checksum %s\n", scan.checksum_matches ? "ok" : "WRONG");
    else
        say(", no checksum\n");

    if (scan.has_checksum && !scan.checksum_matches)
        note(check, FAIL(FAILED, "%s: /%s does not match its checksum", path, name));
    if (scan.not_finite > 0 && scan.checksum_matches && input_holds(check->file, "statistics"))
        say("    %" PRId64 " of its values were not measured, and are NaN\n", scan.not_finite);
    else if (scan.not_finite > 0)
        return FAIL(FAILED, "%s: /%s is not finite (NaN or infinity) in %" PRId64 " of its numbers",
                    path, name, scan.not_finite);
    return OK;
}

static Status verify_dataset(void *check, const char *name)
{
    return note(check, verify(check, name));
}

static void say_heading(const Input *file)
{
    char *content = input_text(file, "content");
    char *creator = input_text(file, "creator");
    double number = 0;
    say("%s: %s", input_path(file), content ? content : "an HDF5 file");
    if (creator)
        say(" by %s", creator);
    if (input_number(file, "format_version", &number))
        say(", format %g", number);
    if (input_number(file, "time", &number))
        say(", at t = %.15g", number);
    say("\n");
    free(creator);
    free(content);
}

static void verify_file(FileCheck *check)
{
    const int before = check->datasets;
    const int faults = check->faults;
    say_heading(check->file);
    note(check, input_each(check->file, verify_dataset, check));
    if (check->datasets == before && check->faults == faults)
        note(check, FAIL(FAILED, "%s holds no dataset of numbers", input_path(check->file)));
}

/* Relative to a large dataset, and absolute for a small one, which may be all rounding. */
static Status compare(const FileCheck *check, const char *name)
{
    if (input_is_not_numbers(check->file, name) && input_is_not_numbers(check->other, name))
        return OK;
    Difference difference;
    TRY(input_compare(MPI_COMM_WORLD, check->file, check->other, name, &difference));
    const double allowed = check->tolerance * fmax(1, difference.scale);
    say("  /%s: largest difference %.3g, in values up to %.3g\n", name, difference.largest,
        difference.scale);
    if (difference.largest <= allowed)
        return OK;
    return FAIL(FAILED, "/%s differs by %.3g, where the tolerance allows %.3g", name,
                difference.largest, allowed);
}

static Status note_missing(FileCheck *check, const Input *has, const Input *lacks, const char *name)
{
    if (!input_is_scale(has, name) && !migration_excuses(has, lacks, name))
        return note(check, FAIL(FAILED, "%s has no dataset /%s", input_path(lacks), name));
    say("  /%s: only in %s, so not compared\n", name, input_path(has));
    return OK;
}

static Status compare_dataset(void *context, const char *name)
{
    FileCheck *check = context;
    if (!input_has(check->other, name))
        return note_missing(check, check->file, check->other, name);
    return note(check, compare(check, name));
}

static Status require_dataset(void *context, const char *name)
{
    FileCheck *check = context;
    return input_has(check->file, name) ? OK : note_missing(check, check->other, check->file, name);
}

static Status check_files(const Input *file, const Input *other, double tolerance)
{
    FileCheck check = {.file = file, .other = other, .tolerance = tolerance};
    verify_file(&check);
    if (other) {
        check.file = other;
        verify_file(&check);
        check.file = file;
        say("%s against %s:\n", input_path(file), input_path(other));
        note(&check, input_each(file, compare_dataset, &check));
        note(&check, input_each(other, require_dataset, &check));
    }
    if (check.faults > 1)
        return FAIL(FAILED, "%s (and %d more)", check.first_fault, check.faults - 1);
    if (check.faults > 0)
        return FAIL(FAILED, "%s", check.first_fault);
    say("passed%s\n", check.unsummed > 0 ? ", but not every dataset has a checksum" : "");
    return OK;
}

static Status read_arguments(Arguments *arguments, const char **against, double *tolerance)
{
    const Option options[] = {{"--against", .text = against}, {"--tolerance", .number = tolerance}};
    TRY(take_options(arguments, options, COUNT_OF(options)));
    if (arguments->count != 1)
        return FAIL(BAD_INPUT, "whorl check takes one HDF5 file; give another with --against");
    if (*tolerance >= 0 && !*against)
        return FAIL(BAD_INPUT, "--tolerance needs --against");
    return OK;
}

Status command_check(Arguments arguments)
{
    launch_begin();
    const char *against = NULL;
    double tolerance = -1;
    TRY(read_arguments(&arguments, &against, &tolerance));

    Input *file = NULL;
    Input *other = NULL;
    Status status = agree(MPI_COMM_WORLD, input_open(arguments.words[0], &file));
    if (status == OK && against)
        status = agree(MPI_COMM_WORLD, input_open(against, &other));
    if (status == OK)
        status = check_files(file, other, fmax(tolerance, 0));
    input_close(other);
    input_close(file);
    return status;
}
