#include "health/check_list.h"

#include "base/ranks.h"
#include "case/phrases.h"
#include "problem/memory_check.h"

#include <stdarg.h>
#include <stdio.h>

static const int PRODUCT_SIZES[] = {[CPU] = 256, [GPU] = 4096};

__attribute__((format(printf, 3, 4))) static void add(CheckList *list, Item item, const char *name,
                                                      ...)
{
    va_list arguments;
    va_start(arguments, name);
    vsnprintf(item.name, sizeof item.name, name, arguments);
    va_end(arguments);
    list->items[list->count++] = item;
}

/* The size itself, odd sizes near it, and a small product of long sums, which libraries split. */
static void add_products(CheckList *list, Precision precision, int size)
{
    const int near = (int)round_up(size, 16);
    const Task tasks[] = {
        {precision, .rows = size, .columns = size, .terms = size},
        {precision, .rows = near - 1, .columns = near + 1, .terms = near + 3},
        {precision, .rows = near / 4 + 1, .columns = near / 8 - 1, .terms = 2 * near - 3},
    };
    for (const Task *task = tasks; task < tasks + COUNT_OF(tasks); task++)
        add(list, (Item){"", check_product, WITH_ALGEBRA, *task, "product.size"},
            "product %s %dx%dx%d", case_word("precision", (int)precision), task->rows,
            task->columns, task->terms);
}

static void add_factorisations(CheckList *list, const HealthSettings *settings)
{
    Item item = {"", check_lu, WITH_ALGEBRA, {.order = settings->lu_order}, "lu.batches"};
    for (int i = 0; i < settings->lu_batch_count; i++) {
        item.task.batch = settings->lu_batches[i];
        add(list, item, "LU order %d batch %d", item.task.order, item.task.batch);
    }
    item.check = check_singular;
    item.task.batch = settings->lu_batches[0];
    add(list, item, "LU singular matrix");
}

static void add_exchange(CheckList *list, ExchangeKind kind)
{
    add(list, (Item){.check = check_exchange, .manner = TOGETHER, .task.exchange = kind},
        "all-to-all %s", case_word("exchange", (int)kind));
}

void check_list_make(const HealthSettings *settings, DeviceKind device, CheckList *list)
{
    const FlowSettings *trip = &settings->roundtrip.flow;
    const int size = settings->product_size ? settings->product_size : PRODUCT_SIZES[device];
    list->count = 0;
    add(list, (Item){.check = check_vector, .key = "device"}, "vector addition");
    add_products(list, SINGLE, size);
    add_products(list, DOUBLE, size);
    add_factorisations(list, settings);
    /* An MPI that mishandles GPU memory may crash, so the safe exchange is first. */
    if (device == GPU)
        add_exchange(list, EXCHANGE_STAGED);
    if (device == CPU || trip->exchange != EXCHANGE_STAGED)
        add_exchange(list, EXCHANGE_DIRECT);
    add(list, (Item){.check = check_roundtrip, .manner = TOGETHER}, "round trip %dx%dx%d",
        trip->grid.n[X], trip->grid.n[Y], trip->grid.n[Z]);
}

static Status store_holds(const Memory *store, const Item *item, size_t bytes)
{
    if (bytes <= store->free_bytes / store->ranks)
        return OK;
    return FAIL(BAD_INPUT, "%s: %s needs %s of memory on each rank, but %s has %s free for %d",
                item->key, item->name, name_size((double)bytes).text, store->name,
                name_size((double)store->free_bytes).text, store->ranks);
}

/* The all-to-all takes less than the vector addition. */
Status check_list_fits(const CheckList *list, const Run *run)
{
    const bool on_gpu = run->device->kind == GPU;
    for (const Item *item = list->items; item < list->items + list->count; item++) {
        if (item->manner == TOGETHER)
            continue;
        Checker counting = {.run = *run};
        item->check(&counting, &item->task, NULL);
        const Bytes bytes = counting.pool.bytes;
        if (on_gpu)
            TRY(store_holds(&run->available->gpu, item, bytes.device));
        TRY(store_holds(&run->available->host, item,
                        bytes.host + TRIAL_BYTES + (on_gpu ? 0 : bytes.device)));
    }
    return memory_check(run->available, run->settings, rank_count(run->comm));
}
