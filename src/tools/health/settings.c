#include "tools/health/settings.h"

#include "run/case/keys.h"
#include "run/case/numbers.h"

#include <string.h>

enum { MOST_ORDER = 4096, MOST_BATCH = 65535 };

static const char ROUNDTRIP[] =
    "{problem: roundtrip, grid: 128, device: gpu, initial: {kind: noise},"
    " output: {directory: output/devices, fields_every: never}}";
static const char PLAIN_FLOW[] =
    "{problem: flow, grid: 4, initial: {kind: abc}, physics: {viscosity: 0}, time: {end: 0}}";

/* These mean what they do in a case file. */
static const char *const CASE_KEYS[] = {"device", "exchange", "grid", "output.directory"};

static Status read_count(const char *name, Node value, int most, int *count)
{
    int64_t whole = 0;
    if (!whole_parse(node_text(value), &whole) || whole < 1 || whole > most)
        return FAIL(BAD_INPUT, "%s takes whole numbers from 1 to %d", name, most);
    *count = (int)whole;
    return OK;
}

static Status read_batches(Node value, HealthSettings *settings)
{
    const int count = node_is_list(value) ? node_count(value) : 1;
    if (count < 1 || count > MOST_BATCHES)
        return FAIL(BAD_INPUT, "lu.batches takes a list of 1 to %d sizes", MOST_BATCHES);
    settings->lu_batch_count = count;
    for (int i = 0; i < count; i++)
        TRY(read_count("lu.batches", node_is_list(value) ? node_item(value, i) : value, MOST_BATCH,
                       &settings->lu_batches[i]));
    return OK;
}

static Status read_own_key(const char *name, Node value, HealthSettings *settings)
{
    if (same_word(name, "product.size"))
        return read_count("product.size", value, MAX_SIDE, &settings->product_size);
    if (same_word(name, "lu.order"))
        return read_count("lu.order", value, MOST_ORDER, &settings->lu_order);
    if (same_word(name, "lu.batches"))
        return read_batches(value, settings);
    return FAIL(BAD_INPUT,
                "unknown key %s; devices takes device, exchange, grid, product.size, lu.order, "
                "lu.batches and output.directory",
                name);
}

static Status read_word(const char *word, HealthSettings *settings, bool *is_for_case)
{
    const char *equals = strchr(word, '=');
    if (!equals)
        return FAIL(BAD_INPUT, "devices takes only KEY=VALUE, but got %s", word);
    char name[128];
    snprintf(name, sizeof name, "%.*s", (int)(equals - word), word);
    for (int i = 0; i < COUNT_OF(CASE_KEYS); i++)
        *is_for_case = *is_for_case || same_word(name, CASE_KEYS[i]);
    if (*is_for_case)
        return OK;

    Document document = {0};
    Status status = document_parse(NULL, equals + 1, &document);
    status = status == OK ? read_own_key(name, document_root(&document), settings)
                          : FAIL(status, "%s: %s", name, failure_message());
    document_release(&document);
    return status;
}

Status health_settings_read(Overrides words, HealthSettings *settings)
{
    *settings =
        (HealthSettings){.lu_order = 172, .lu_batches = {32, 100, 1000}, .lu_batch_count = 3};
    char *for_case[words.count + 1];
    Overrides overrides = {for_case, 0};
    for (int i = 0; i < words.count; i++) {
        bool is_for_case = false;
        TRY(read_word(words.words[i], settings, &is_for_case));
        if (is_for_case)
            for_case[overrides.count++] = words.words[i];
    }
    return case_parse("devices", ROUNDTRIP, overrides, &settings->roundtrip);
}

Status plain_flow_case(const FlowSettings *like, Case *flow)
{
    TRY(case_parse("devices", PLAIN_FLOW, NO_OVERRIDES, flow));
    memcpy(flow->flow.grid.n, like->grid.n, sizeof like->grid.n);
    flow->flow.exchange = like->exchange;
    return OK;
}
