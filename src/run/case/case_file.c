#include "run/case/case_file.h"

#include "run/case/particle_keys.h"

#include <stdlib.h>
#include <string.h>

/* In a path or a formula, YAML would take # for a comment and ": " for a key. */
static Status parse_value(const char *name, const char *value, Document *document)
{
    const char *item = NULL;
    const Key *key = is_section(name) ? NULL : key_named(name);
    key = key ? key : key_of_item(name, &item);
    if (item && key->type == &families_type)
        key = family_part(item);
    if (key && key->type->is_text && strcmp(value, "~") != 0)
        return document_of_text(value, document);
    return document_parse(NULL, value, document);
}

static Status add_override(CaseFile *input, const char *word, Document *document)
{
    const int name_length = (int)strcspn(word, "=");
    if (name_length == 0 || !word[name_length])
        return FAIL(BAD_INPUT, "on the command line: expected KEY=VALUE, not \"%.200s\"", word);
    char name[256];
    snprintf(name, sizeof name, "%.*s", name_length, word);
    const Status parsed = parse_value(name, word + name_length + 1, document);
    if (parsed != OK)
        return FAIL(parsed, "%s, in the value of %s", failure_message(), name);

    Source source = {0};
    TRY(source_add(&source, name, document_root(document), document_root(document)));
    TRY(given_put_all(&input->overrides, &source.values));
    if (source.whole_sweep) {
        input->source.axes.count = 0;
        input->source.combinations = source.combinations;
    }
    return given_put_all(&input->source.axes, &source.axes);
}

Status case_file_read(const char *file, const char *yaml, Overrides overrides, CaseFile *input)
{
    *input = (CaseFile){.file = file, .documents = calloc(1 + overrides.count, sizeof(Document))};
    if (!input->documents)
        return FAIL(FAILED, "out of host memory while reading %s", file);
    input->document_count = 1 + overrides.count;

    Document *own = &input->documents[0];
    TRY(yaml ? document_parse(file, yaml, own) : document_read(file, own));
    TRY(source_add(&input->source, "", document_root(own), document_root(own)));
    for (int i = 0; i < overrides.count; i++)
        TRY(add_override(input, overrides.words[i], &input->documents[1 + i]));
    return OK;
}

void case_file_release(CaseFile *input)
{
    for (int i = 0; i < input->document_count; i++)
        document_release(&input->documents[i]);
    free(input->documents);
}

bool case_file_is_sweep(const CaseFile *input)
{
    return input->source.axes.count > 0 || node_is_list(input->source.combinations);
}

/* A file's noise was written for the file's kind of start, and not for one that the command line
 * puts in its place. */
static void drop_noise(const Given *file, Given *all)
{
    const Entry *noise = given_entry(all, "initial.noise");
    const Node kind = where_given(all, "initial.kind");
    if (!noise || !noise->value.document->file || !kind.document || kind.document->file)
        return;
    const bool has_walls =
        where_section(file, "walls").yaml || where_section(file, "physics.convection").yaml;
    const char *own = node_text(where_given(file, "initial.kind"));
    own = !*own && has_walls ? key_named("initial.kind")->between_walls : own;
    if (!*own || same_word(own, node_text(kind)))
        return;
    all->dropped = *noise;
    const int place = (int)(noise - all->entries);
    memmove(&all->entries[place], noise + 1, (--all->count - place) * sizeof *noise);
}

Status case_file_merge(const CaseFile *input, const Given *swept, Given *all)
{
    *all = input->source.values;
    TRY(given_put_all(all, swept));
    TRY(given_put_all(all, &input->overrides));
    drop_noise(&input->source.values, all);
    return OK;
}

Status case_parse(const char *name, const char *yaml, Overrides overrides, Case *settings)
{
    CaseFile input;
    Status status = case_file_read(name, yaml, overrides, &input);
    if (status == OK && case_file_is_sweep(&input))
        status = FAIL(BAD_INPUT, "%s: this takes a single case, not a sweep", name);
    Given all;
    if (status == OK)
        status = case_file_merge(&input, &(Given){0}, &all);
    if (status == OK)
        status = given_to_case(&all, name, settings);
    case_file_release(&input);
    return status;
}

Status case_read(const char *path, Overrides overrides, Case *settings)
{
    return case_parse(path, NULL, overrides, settings);
}
