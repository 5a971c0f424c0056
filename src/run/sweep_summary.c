#include "run/sweep_summary.h"

#include "case/numbers.h"
#include "io/directory.h"
#include "io/lock.h"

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

static const char *status_in(Node report, const Case *settings)
{
    const char *status = node_text(node_find(report, "status"));
    const double time = strtod(node_text(node_find(report, "time")), NULL);
    const bool extended = strcmp(status, "finished") == 0 && time < settings->time.end;
    return !*status || extended ? "pending" : status;
}

bool has_finished(const Case *settings)
{
    Document document;
    const Node report = read_report(settings, &document);
    const bool finished = strcmp(status_in(report, settings), "finished") == 0;
    document_release(&document);
    return finished;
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

static void write_header(const Study *study, FILE *out)
{
    fputs("directory,status", out);
    for (int column = 0; column < study_key_count(study); column++)
        write_cell(study_key(study, column), out);
    for (int i = 0; i < COUNT_OF(RESULTS); i++) {
        if (study_has_problem(study, RESULTS[i].problem))
            write_cell(RESULTS[i].name, out);
    }
    fputc('\n', out);
}

static Status write_row(const Study *study, int run, const Case *settings, Node report, FILE *out)
{
    fputs(study_run_name(study, run), out);
    write_cell(status_in(report, settings), out);
    for (int column = 0; column < study_key_count(study); column++) {
        char value[VALUE_SIZE];
        TRY(study_value(study, run, column, value));
        write_cell(value, out);
    }
    for (int i = 0; i < COUNT_OF(RESULTS); i++) {
        /* YAML's .nan and .inf lose their dot. */
        const char *value = node_text(node_find(report, RESULTS[i].name));
        if (study_has_problem(study, RESULTS[i].problem))
            write_cell(value + (*value == '.'), out);
    }
    fputc('\n', out);
    return OK;
}

static Status write_table(const Study *study, FILE *out)
{
    write_header(study, out);
    for (int run = 0; run < study_run_count(study); run++) {
        Case settings;
        Document report;
        TRY(study_case(study, run, &settings));
        const Status status =
            write_row(study, run, &settings, read_report(&settings, &report), out);
        document_release(&report);
        TRY(status);
    }
    return OK;
}

static Status save_table(const Study *study)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    Status status = out ? write_table(study, out) : OK;
    if (!out || fclose(out) != 0)
        status = FAIL(FAILED, "out of host memory for " SWEEP_FILE);
    if (status == OK)
        status = save_text(file_path("%s/" SWEEP_FILE, study_directory(study)).text, text);
    free(text);
    return status;
}

/* The reports are read under the lock, so the last writer has seen them all. */
Status summary_save(const Study *study)
{
    int lock = 0;
    Status status = BAD_INPUT;
    TRY(make_directories(study_directory(study)));
    for (int tries = 0; tries < 60 && status == BAD_INPUT; tries++)
        status = lock_take(study_directory(study), &lock);
    TRY(status);
    status = save_table(study);
    lock_release(study_directory(study), lock);
    return status;
}
