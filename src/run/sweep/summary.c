#include "run/sweep/summary.h"

#include "io/directory/directory.h"
#include "io/directory/lock.h"
#include "io/formats/report.h"
#include "io/formats/view.h"
#include "run/case/numbers.h"
#include "run/launch/outcome.h"
#include "run/migration/migration.h"
#include "solver/quantities/columns.h"

#include <stdlib.h>
#include <string.h>

/* The columns after the swept keys, which a report has under the same names. */
static const struct {
    const char *name;
    Problem problem;
} RESULTS[] = {
    {"energy", PROBLEM_FLOW}, {"dissipation", PROBLEM_FLOW}, {"max_error", PROBLEM_ROUNDTRIP}};

/* A report that is missing or broken reads as an empty one. Release the document. */
static Node read_report(const Case *settings, Document *document)
{
    const FilePath path = file_path("%s/" REPORT_FILE, settings->output.directory);
    const bool read = document_read(path.text, document) == OK;
    document->file = NULL;
    return read ? document_root(document) : (Node){0};
}

static const char *status_of(const Case *settings)
{
    const Outcome outcome = outcome_read(settings);
    const bool extended = outcome.status == OK && !outcome_is_final(outcome, settings);
    return !outcome.has_ended || extended ? "pending" : status_word(outcome.status);
}

/* A spreadsheet would run text that starts like a formula, so an apostrophe goes before it. */
static void write_cell(const char *text, FILE *out)
{
    double number = 0;
    const bool formula = *text && strchr("=+-@\t\r", *text) && !number_parse(text, &number);
    const char *quote = strpbrk(text, ",\"\r\n") ? "\"" : "";
    fprintf(out, ",%s%s", quote, formula ? "'" : "");
    for (; *text; text++)
        fprintf(out, *text == '"' ? "\"%c" : "%c", *text);
    fputs(quote, out);
}

/* The columns of output.means and output.extremes, of as many runs as they fit for. */
static Status list_own_columns(const Sweep *sweep, Sample *own)
{
    int runs = 1;
    for (int column = 0; column < sweep_key_count(sweep); column++)
        if (strcmp(sweep_key(sweep, column), "output.means") == 0 ||
            strcmp(sweep_key(sweep, column), "output.extremes") == 0)
            runs = sweep_run_count(sweep);
    for (int run = 0; run < runs && own->count + 3 * MAX_LISTED <= MAX_QUANTITIES; run++) {
        Case settings;
        TRY(sweep_case(sweep, run, &settings));
        columns_list(&settings.output.quantities, own);
    }
    return OK;
}

/* YAML's .nan and .inf lose their dot. */
static void write_result(Node report, const char *name, FILE *out)
{
    const char *value = node_text(node_find(report, name));
    write_cell(strcmp(value, "-.inf") == 0 ? "-inf" : value + (*value == '.'), out);
}

static void write_header(const Sweep *sweep, const Sample *own, FILE *out)
{
    fputs("directory,status", out);
    for (int column = 0; column < sweep_key_count(sweep); column++)
        write_cell(sweep_key(sweep, column), out);
    for (int i = 0; i < COUNT_OF(RESULTS); i++) {
        if (sweep_has_problem(sweep, RESULTS[i].problem))
            write_cell(RESULTS[i].name, out);
    }
    for (int i = 0; i < own->count; i++)
        write_cell(own->quantities[i].name, out);
    fputc('\n', out);
}

static void write_row(const Sweep *sweep, int run, const Case *settings, const Sample *own,
                      Node report, FILE *out)
{
    fputs(sweep_run_name(sweep, run), out);
    write_cell(status_of(settings), out);
    for (int column = 0; column < sweep_key_count(sweep); column++)
        write_cell(sweep_value(sweep, run, column), out);
    for (int i = 0; i < COUNT_OF(RESULTS); i++) {
        if (sweep_has_problem(sweep, RESULTS[i].problem))
            write_result(report, RESULTS[i].name, out);
    }
    for (int i = 0; i < own->count; i++)
        write_result(report, own->quantities[i].name, out);
    fputc('\n', out);
}

static Status write_table(const Sweep *sweep, FILE *out)
{
    Sample own = {0};
    TRY(list_own_columns(sweep, &own));
    write_header(sweep, &own, out);
    Case outline = {0};
    for (int run = 0; run < sweep_run_count(sweep); run++) {
        Document report;
        sweep_outline(sweep, run, &outline);
        write_row(sweep, run, &outline, &own, read_report(&outline, &report), out);
        document_release(&report);
    }
    return OK;
}

static Status save_table(const Sweep *sweep, Log log)
{
    const FilePath path = file_path("%s/" SWEEP_FILE, sweep_directory(sweep));
    if (file_exists(path.text))
        TRY(migration_list_plots(sweep_directory(sweep)));
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    Status status = out ? write_table(sweep, out) : OK;
    if (!out || fclose(out) != 0)
        status = FAIL(FAILED, "out of host memory for " SWEEP_FILE);
    if (status == OK)
        status = view_save(path.text, text, log);
    free(text);
    return status;
}

/* The runs' files are read under the lock, so the last writer has seen them all. */
Status summary_save(const Sweep *sweep, Log log)
{
    int lock = 0;
    Status status = BAD_INPUT;
    TRY(make_directories(sweep_directory(sweep)));
    for (int tries = 0; tries < 60 && status == BAD_INPUT; tries++)
        status = lock_take(sweep_directory(sweep), &lock);
    TRY(status);
    status = save_table(sweep, log);
    lock_release(sweep_directory(sweep), lock);
    return status;
}
