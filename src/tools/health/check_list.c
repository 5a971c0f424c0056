#include "tools/health/check_list.h"

#include "platform/base/ranks.h"
#include "run/case/phrases.h"
#include "run/problem/memory_check.h"

#include <stdarg.h>
#include <stdio.h>

static const int PRODUCT_SIZES[] = {[CPU] = 256, [GPU] = 4096};

__attribute__((format(printf, 3, 4))) static void add(CheckList *list, ListedCheck check,
                                                      const char *name, ...)
{
    va_list arguments;
    va_start(arguments, name);
    vsnprintf(check.name, sizeof check.name, name, arguments);
    va_end(arguments);
    list->checks[list->count++] = check;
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
        add(list, (ListedCheck){"", check_product, LOCAL_ALGEBRA, *task, "product.size"},
            "product %s %dx%dx%d", case_word("precision", (int)precision), task->rows,
            task->columns, task->terms);
}

static void add_factorisations(CheckList *list, const HealthSettings *settings)
{
    ListedCheck check = {"", check_lu, LOCAL_ALGEBRA, {.order = settings->lu_order}, "lu.batches"};
    for (int i = 0; i < settings->lu_batch_count; i++) {
        check.task.batch = settings->lu_batches[i];
        add(list, check, "LU order %d batch %d", check.task.order, check.task.batch);
    }
    check.run = check_singular;
    check.task.batch = settings->lu_batches[0];
    add(list, check, "LU singular matrix");
}

static void add_exchange(CheckList *list, ExchangeKind kind)
{
    add(list, (ListedCheck){.run = check_exchange, .kind = COLLECTIVE, .task.exchange = kind},
        "all-to-all %s", case_word("exchange", (int)kind));
}

void check_list_make(const HealthSettings *settings, DeviceKind device, CheckList *list)
{
    const FlowSettings *trip = &settings->roundtrip.flow;
    const int size = settings->product_size ? settings->product_size : PRODUCT_SIZES[device];
    list->count = 0;
    add(list, (ListedCheck){.run = check_vector, .key = "device"}, "vector addition");
    add_products(list, SINGLE, size);
    add_products(list, DOUBLE, size);
    add_factorisations(list, settings);
    /* An MPI that mishandles GPU memory may crash, so the safe exchange is first. */
    if (device == GPU)
        add_exchange(list, EXCHANGE_STAGED);
    if (device == GPU && (trip->exchange == EXCHANGE_AUTO || trip->exchange == EXCHANGE_NCCL))
        add_exchange(list, EXCHANGE_NCCL);
    if (device == CPU || trip->exchange != EXCHANGE_STAGED)
        add_exchange(list, EXCHANGE_DIRECT);
    add(list, (ListedCheck){.run = check_roundtrip, .kind = COLLECTIVE}, "round trip %dx%dx%d",
        trip->grid.n[X], trip->grid.n[Y], trip->grid.n[Z]);
    add(list, (ListedCheck){.run = check_stage, .kind = COLLECTIVE}, "solver stage %dx%dx%d",
        trip->grid.n[X], trip->grid.n[Y], trip->grid.n[Z]);
}

static Status memory_holds(const Memory *memory, const ListedCheck *check, size_t bytes)
{
    if (bytes <= memory->free_bytes / memory->ranks)
        return OK;
    return FAIL(BAD_INPUT, "%s: %s needs %s of memory on each rank, but %s has %s free for %d",
                check->key, check->name, name_size((double)bytes).text, memory->name,
                name_size((double)memory->free_bytes).text, memory->ranks);
}

/* The all-to-all takes less than the vector addition. */
Status check_list_fits(const CheckList *list, const Run *run)
{
    const bool on_gpu = run->device->kind == GPU;
    for (const ListedCheck *check = list->checks; check < list->checks + list->count; check++) {
        if (check->kind == COLLECTIVE)
            continue;
        Checker counting = {.run = *run};
        check->run(&counting, &check->task, NULL);
        const Bytes bytes = counting.pool.bytes;
        if (on_gpu)
            TRY(memory_holds(&run->available->gpu, check, bytes.device));
        TRY(memory_holds(&run->available->host, check,
                         bytes.host + TRIAL_BYTES + (on_gpu ? 0 : bytes.device)));
    }
    TRY(memory_check(run->available, run->settings, rank_count(run->comm)));
    Case flow;
    TRY(plain_flow_case(&run->settings->flow, &flow));
    return memory_check(run->available, &flow, rank_count(run->comm));
}
