#include "run/launch/outcome.h"

#include "io/formats/report.h"
#include "io/formats/view.h"
#include "platform/base/digits.h"
#include "run/case/document.h"
#include "run/migration/migration.h"

#include <string.h>

Status outcome_save(const Directory *directory, Status status, double time)
{
    char text[96];
    snprintf(text, sizeof text, "status: %s\ntime: %.*g\n", status_word(status), exact_digits(time),
             time);
    return save_text(directory_file(directory, STATUS_FILE).text, text);
}

/* The report goes first, or it would speak for the run. */
Status outcome_remove(const Directory *directory, Log log)
{
    TRY(view_remove(directory_file(directory, REPORT_FILE).text, log));
    return remove_file(directory_file(directory, STATUS_FILE).text);
}

static Outcome outcome_in(const char *path)
{
    static const Status ENDS[] = {OK, STOPPED, FAILED};
    Outcome outcome = {0};
    Document document;
    const Node root = document_read(path, &document) == OK ? document_root(&document) : (Node){0};
    for (int i = 0; i < COUNT_OF(ENDS); i++)
        if (strcmp(node_text(node_find(root, "status")), status_word(ENDS[i])) == 0)
            outcome = (Outcome){true, ENDS[i], strtod(node_text(node_find(root, "time")), NULL)};
    document_release(&document);
    return outcome;
}

/* A round trip's report is its result. */
Outcome outcome_read(const Case *settings)
{
    const char *folder = settings->output.directory;
    return outcome_in(is_simulation(settings) ? migration_status_path(folder).text
                                              : file_path("%s/" REPORT_FILE, folder).text);
}

bool outcome_is_final(Outcome outcome, const Case *settings)
{
    return outcome.has_ended && outcome.status == OK && outcome.time >= settings->time.end;
}
