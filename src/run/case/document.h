/* YAML documents, and their nodes with the place that each came from. */
#pragma once

#include "platform/base/status.h"

#include <yaml.h>

/* libyaml's loader takes quadratic time in the depth and in the anchors. */
enum { MAX_DOCUMENT_BYTES = 1 << 20, MAX_DEPTH = 16, MAX_ANCHORS = 1000 };

typedef struct {
    const char *file; /* NULL for text from the command line */
    yaml_document_t yaml;
} Document;

/* A node is valid as long as its document. A zeroed one is empty. */
typedef struct {
    Document *document;
    yaml_node_t *yaml;
} Node;

/* The document keeps the pointer `file`. Release it even if these fail. */
Status document_read(const char *file, Document *document);
Status document_parse(const char *file, const char *text, Document *document);
/* One value from the command line, whatever characters it has. */
Status document_of_text(const char *text, Document *document);
void document_release(Document *document); /* takes a zeroed one */
Node document_root(Document *document);

bool node_is_list(Node node);
bool node_is_map(Node node);
/* Nothing at all, or YAML's null. */
bool node_is_empty(Node node);
/* A scalar's text, or "" for any other node. */
const char *node_text(Node node);

/* The items of a list, or the pairs of a map. */
int node_count(Node node);
Node node_item(Node list, int item);
Node node_key(Node map, int pair);
Node node_value(Node map, int pair);
/* A map's value for a key, or an empty node. */
Node node_find(Node map, const char *key);

int node_line(Node node);

/* Puts the node's file and line before the current message. */
void add_place(Node node);
/* BAD_INPUT, as in `return REFUSE(node, "unknown key %s", name);` */
#define REFUSE(node, ...) (set_failure_message(__VA_ARGS__), add_place(node), BAD_INPUT)
