#include "io/formats/xdmf.h"

#include "io/formats/view.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <yaml.h>

#define HEAD                                                                                       \
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<Xdmf Version=\"2.0\">\n<Domain>\n"               \
    "<Grid Name=\"fields\" GridType=\"Collection\" CollectionType=\"Temporal\">\n"
#define FOOT "</Grid>\n</Domain>\n</Xdmf>\n"

void xdmf_print_name(FILE *file, const char *text)
{
    for (; *text; text++)
        if (strchr("<>&\"", *text))
            fprintf(file, "&#%d;", *text);
        else
            fputc(*text, file);
}

/* libyaml refuses any other text. */
static bool is_utf8(const char *text)
{
    yaml_event_t event;
    if (!yaml_scalar_event_initialize(&event, NULL, NULL, (yaml_char_t *)text, -1, 1, 1,
                                      YAML_ANY_SCALAR_STYLE))
        return false;
    yaml_event_delete(&event);
    return true;
}

/* XDMF splits a name at a colon, and XML takes neither control characters nor bytes that are not
 * UTF-8. */
bool xdmf_takes_name(const char *name)
{
    for (const unsigned char *letter = (const unsigned char *)name; *letter; letter++)
        if (*letter < ' ' || *letter == ':')
            return false;
    return is_utf8(name);
}

void xdmf_print_data(FILE *file, const char *source, const char *dataset, const Array *array)
{
    fputs("      <DataItem Dimensions=\"", file);
    for (int axis = 0; axis < array->axes; axis++)
        fprintf(file, "%s%" PRId64, axis > 0 ? " " : "", array->n[axis]);
    fprintf(file, "\" NumberType=\"Float\" Precision=\"%zu\" Format=\"HDF\">%s:/",
            real_bytes(array->precision), source);
    xdmf_print_name(file, dataset);
    fputs("</DataItem>\n", file);
}

void xdmf_begin_attribute(FILE *file, const char *name, const char *type)
{
    fputs("    <Attribute Name=\"", file);
    xdmf_print_name(file, name);
    fprintf(file, "\" AttributeType=\"%s\" Center=\"Node\">\n", type);
}

/* NULL if there is no memory. Free it. */
static char *with_foot(const char *head, const char *entries)
{
    const size_t size = strlen(head) + strlen(entries) + sizeof FOOT;
    char *text = malloc(size);
    if (text)
        snprintf(text, size, "%s%s" FOOT, head, entries);
    return text;
}

Status xdmf_create(const char *path, const char *entries, Log log, uint64_t *hash)
{
    *hash = text_hash(text_hash(0, HEAD), entries);
    char *text = with_foot(HEAD, entries);
    const Status status = text ? view_save(path, text, log) : cannot_write(path);
    free(text);
    return status;
}

static bool has_foot_at(int file, int64_t offset)
{
    char end[sizeof FOOT] = "";
    return read_at(file, end, strlen(FOOT), offset) && strcmp(end, FOOT) == 0;
}

/* Writing over the foot keeps the cost of a snapshot from growing with their number. One write
 * lets a reader meet all of an entry or none. */
bool xdmf_append(const char *path, const char *entries, uint64_t *hash)
{
    const int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return false;
    const int64_t foot = lseek(file, 0, SEEK_END) - (int64_t)strlen(FOOT);
    char *text = with_foot("", entries);
    *hash = text_hash(*hash, entries);
    const bool appended = text && has_foot_at(file, foot) &&
                          (!*entries || (view_note(path, text_hash(*hash, FOOT)) == OK &&
                                         write_at(file, text, strlen(text), foot)));
    free(text);
    return close(file) == 0 && appended;
}
