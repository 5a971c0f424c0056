#include "run/case/document.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
    const char *file;
    const char *bytes;
    size_t size;
} Text;

static Status refuse_at(const char *file, size_t line, const char *cause)
{
    if (!file)
        return FAIL(BAD_INPUT, "on the command line: %s", cause);
    return FAIL(BAD_INPUT, "%s:%zu: %s", file, line + 1, cause);
}

/* Text that is copied from a web page often has them, and nobody can see them. */
static bool has_no_break_space(Text text)
{
    for (size_t i = 0; i + 1 < text.size; i++) {
        if (memcmp(text.bytes + i, "\u00a0", 2) == 0)
            return true;
    }
    return false;
}

static Status refuse_broken(const yaml_parser_t *parser, Text text)
{
    if (parser->error == YAML_MEMORY_ERROR)
        return FAIL(FAILED, "out of host memory while reading YAML");
    size_t line = parser->problem_mark.line;
    if (parser->error == YAML_READER_ERROR) {
        for (size_t i = 0; i < MIN(parser->problem_offset, text.size); i++)
            line += text.bytes[i] == '\n';
        set_failure_message("this is not UTF-8 text: %s", parser->problem);
    } else if (parser->error == YAML_SCANNER_ERROR && *parser->buffer.pointer == '\t') {
        set_failure_message("broken YAML: a tab; indent with spaces");
    } else if (parser->error == YAML_SCANNER_ERROR && *parser->buffer.pointer == '`') {
        set_failure_message("broken YAML: a backtick; remove Markdown's ``` lines");
    } else if (parser->context && text.file) {
        set_failure_message("broken YAML: %s, %s from line %zu", parser->problem, parser->context,
                            parser->context_mark.line + 1);
    } else {
        set_failure_message("broken YAML: %s", parser->problem);
    }
    if (has_no_break_space(text))
        set_failure_message("%s (the text has no-break spaces, which YAML takes for letters)",
                            failure_message());
    return refuse_at(text.file, line, failure_message());
}

typedef struct {
    int depth, anchors, documents;
} Counts;

static Status count_event(const yaml_event_t *event, Counts *counts)
{
    switch (event->type) {
    case YAML_DOCUMENT_START_EVENT:
        counts->documents++;
        return OK;
    case YAML_SEQUENCE_START_EVENT:
        counts->depth++;
        counts->anchors += event->data.sequence_start.anchor != NULL;
        break;
    case YAML_MAPPING_START_EVENT:
        counts->depth++;
        counts->anchors += event->data.mapping_start.anchor != NULL;
        break;
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT:
        counts->depth--;
        return OK;
    case YAML_SCALAR_EVENT:
        counts->anchors += event->data.scalar.anchor != NULL;
        if (memchr(event->data.scalar.value, 0, event->data.scalar.length))
            return FAIL(BAD_INPUT, "a value holds a null character");
        if (event->data.scalar.length == 0 && !event->data.scalar.anchor)
            return OK; /* such as the empty document after a closing --- */
        break;
    default:
        return OK;
    }
    if (counts->depth > MAX_DEPTH)
        return FAIL(BAD_INPUT, "nested more than %d deep", MAX_DEPTH);
    if (counts->anchors > MAX_ANCHORS)
        return FAIL(BAD_INPUT, "more than %d anchors", MAX_ANCHORS);
    if (counts->documents > 1)
        return FAIL(BAD_INPUT, "a second YAML document; remove the --- before it");
    return OK;
}

static Status check_limits(yaml_parser_t *parser, Text text, Document *document)
{
    Counts counts = {0};
    for (bool ended = false; !ended;) {
        yaml_event_t event;
        if (!yaml_parser_parse(parser, &event))
            return refuse_broken(parser, text);
        const Status status = count_event(&event, &counts);
        const size_t line = event.start_mark.line;
        ended = event.type == YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
        if (status != OK)
            return refuse_at(document->file, line, failure_message());
    }
    return OK;
}

static Status load(yaml_parser_t *parser, Text text, Document *document)
{
    return yaml_parser_load(parser, &document->yaml) ? OK : refuse_broken(parser, text);
}

static Status parse(Text text, Document *document)
{
    if (text.size > MAX_DOCUMENT_BYTES)
        return FAIL(BAD_INPUT, "%s: too large: the limit is 1 MiB", text.file ? text.file : "YAML");
    Status (*const passes[])(yaml_parser_t *, Text, Document *) = {check_limits, load};
    for (int pass = 0; pass < COUNT_OF(passes); pass++) {
        yaml_parser_t parser;
        if (!yaml_parser_initialize(&parser))
            return FAIL(FAILED, "out of host memory while reading YAML");
        yaml_parser_set_input_string(&parser, (const unsigned char *)text.bytes, text.size);
        const Status status = passes[pass](&parser, text, document);
        yaml_parser_delete(&parser);
        TRY(status);
    }
    return OK;
}

Status document_parse(const char *file, const char *text, Document *document)
{
    *document = (Document){.file = file};
    return parse((Text){file, text, strlen(text)}, document);
}

Status document_of_text(const char *text, Document *document)
{
    *document = (Document){0};
    if (!yaml_document_initialize(&document->yaml, NULL, NULL, NULL, 1, 1))
        return FAIL(FAILED, "out of host memory while reading YAML");
    if (!yaml_document_add_scalar(&document->yaml, NULL, (yaml_char_t *)text, (int)strlen(text),
                                  YAML_SINGLE_QUOTED_SCALAR_STYLE))
        return refuse_at(NULL, 0, "this is not UTF-8 text");
    return OK;
}

Status document_read(const char *file, Document *document)
{
    *document = (Document){.file = file};
    FILE *stream = fopen(file, "rb");
    char *bytes = stream ? malloc(MAX_DOCUMENT_BYTES + 1) : NULL;
    const size_t size = bytes ? fread(bytes, 1, MAX_DOCUMENT_BYTES + 1, stream) : 0;
    const Status status = bytes && !ferror(stream)
                              ? parse((Text){file, bytes, size}, document)
                              : FAIL(BAD_INPUT, "cannot read %s: %s", file, strerror(errno));
    free(bytes);
    if (stream)
        fclose(stream);
    return status;
}

void document_release(Document *document)
{
    yaml_document_delete(&document->yaml);
}

Node document_root(Document *document)
{
    return (Node){document, yaml_document_get_root_node(&document->yaml)};
}

static bool node_is(Node node, yaml_node_type_t type)
{
    return node.yaml && node.yaml->type == type;
}

bool node_is_list(Node node)
{
    return node_is(node, YAML_SEQUENCE_NODE);
}

bool node_is_map(Node node)
{
    return node_is(node, YAML_MAPPING_NODE);
}

bool node_is_empty(Node node)
{
    if (!node_is(node, YAML_SCALAR_NODE))
        return !node.yaml;
    const char *text = node_text(node);
    const bool plain = node.yaml->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    return !*text || (plain && (strcmp(text, "~") == 0 || strcasecmp(text, "null") == 0));
}

const char *node_text(Node node)
{
    return node_is(node, YAML_SCALAR_NODE) ? (const char *)node.yaml->data.scalar.value : "";
}

int node_count(Node node)
{
    if (node_is_list(node))
        return (int)(node.yaml->data.sequence.items.top - node.yaml->data.sequence.items.start);
    if (node_is_map(node))
        return (int)(node.yaml->data.mapping.pairs.top - node.yaml->data.mapping.pairs.start);
    return 0;
}

static Node child(Node parent, int index)
{
    return (Node){parent.document, yaml_document_get_node(&parent.document->yaml, index)};
}

Node node_item(Node list, int item)
{
    return child(list, list.yaml->data.sequence.items.start[item]);
}

Node node_key(Node map, int pair)
{
    return child(map, map.yaml->data.mapping.pairs.start[pair].key);
}

Node node_value(Node map, int pair)
{
    return child(map, map.yaml->data.mapping.pairs.start[pair].value);
}

Node node_find(Node map, const char *key)
{
    for (int pair = 0; node_is_map(map) && pair < node_count(map); pair++) {
        if (strcmp(node_text(node_key(map, pair)), key) == 0)
            return node_value(map, pair);
    }
    return (Node){0};
}

int node_line(Node node)
{
    return node.yaml ? (int)node.yaml->start_mark.line + 1 : 1;
}

void add_place(Node node)
{
    if (node.document)
        refuse_at(node.document->file, node_line(node) - 1, failure_message());
}
